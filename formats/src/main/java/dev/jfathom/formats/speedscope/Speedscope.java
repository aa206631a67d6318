package dev.jfathom.formats.speedscope;

import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.core.SafeText;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.GroupedPairs;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.profile.TimeOrder;
import dev.jfathom.core.view.ThreadLabels;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/**
 * Writes speedscope's JSON. Each event has a profile of all threads together, and then one for each
 * thread with its samples in order of time.
 */
public final class Speedscope {
  private static final String SCHEMA = "https://www.speedscope.app/file-format-schema.json";
  private static final JsonFactory JSON =
      JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

  /** The totals of one thread's rows. */
  private static final class Track {
    final int thread;
    int rows;
    long weight;

    Track(int thread) {
      this.thread = thread;
    }
  }

  /** The stack and the weight of each row of one of speedscope's profiles, in order. */
  private interface Rows {
    void forEach(GroupedPairs.Visitor visitor) throws IOException;
  }

  /** Passes rows on, with consecutive ones that have the same stack merged. */
  private static final class Merger implements GroupedPairs.Visitor {
    private final GroupedPairs.Visitor next;
    private long lastStack = StackTable.EMPTY;
    private long sum;

    Merger(GroupedPairs.Visitor next) {
      this.next = next;
    }

    @Override
    public void visit(long stack, long weight) throws IOException {
      if (stack != lastStack) {
        flush();
        lastStack = stack;
      }
      sum += weight;
    }

    void flush() throws IOException {
      if (lastStack != StackTable.EMPTY) {
        next.visit(lastStack, sum);
      }
      sum = 0;
    }
  }

  private final Profile profile;
  private final ThreadLabels labels;
  private final View view;
  private final int[] frameIndexes;
  private final JsonGenerator json;

  private Speedscope(
      Profile profile, ViewOptions options, SharedFrames shared, JsonGenerator json) {
    this.profile = profile;
    labels = new ThreadLabels(profile, options);
    view = View.mergedByName(profile, options);
    this.json = json;
    frameIndexes = shared.indexes(view);
  }

  /** Writes a profile, with the contract of {@link dev.jfathom.core.view.ProfileWriter}. */
  public static void write(Profile profile, ViewOptions options, OutputStream out)
      throws IOException {
    try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), out)) {
      json.writeStartObject();
      json.writeStringProperty("$schema", SCHEMA);
      json.writeStringProperty("exporter", "jfathom");
      json.writeStringProperty("name", SafeText.of(options.titleFor(profile.info())));
      SharedFrames shared = new SharedFrames(options);
      json.writeArrayPropertyStart("profiles");
      for (Series series : profile.series()) {
        Profile one = profile.only(series);
        shared.add(View.detailed(one, options));
        new Speedscope(one, options, shared, json).writeEvent();
      }
      json.writeEndArray();
      json.writeObjectPropertyStart("shared");
      shared.write(json);
      json.writeEndObject();
      json.writeEndObject();
      json.writeRaw('\n');
    } catch (JacksonIOException e) {
      throw e.getCause();
    }
  }

  private void writeEvent() throws IOException {
    TimeOrder byTime = new TimeOrder(profile.samples());
    List<Track> tracks = tracks(byTime);
    if (tracks.size() != 1) {
      int[] stacks = view.sampledStacks();
      writeTrack(
          "all threads",
          IntStream.of(stacks).mapToLong(view::weight).sum(),
          visitor -> {
            for (int stack : stacks) {
              visitor.visit(stack, view.weight(stack));
            }
          });
    }
    GroupedPairs rows = rowsByTrack(byTime, tracks);
    for (int number = 0; number < tracks.size(); number++) {
      int group = number;
      Track track = tracks.get(number);
      String name = labels.withId(profile.threads().get(track.thread));
      writeTrack(name, track.weight, visitor -> rows.forEach(group, visitor));
    }
  }

  /** A track for each thread, the heaviest first. */
  private List<Track> tracks(TimeOrder byTime) throws IOException {
    Map<Integer, Track> tracks = new LinkedHashMap<>();
    byTime.forEach((rows, row) -> {
      if (view.stackOf(rows.thread(row), rows.stack(row)) != View.LEFT_OUT) {
        Track track = tracks.computeIfAbsent(rows.thread(row), Track::new);
        track.rows++;
        track.weight += rows.weight(row);
      }
    });
    return tracks.values().stream()
        .sorted(Comparator.comparingLong(track -> -track.weight))
        .toList();
  }

  private GroupedPairs rowsByTrack(TimeOrder byTime, List<Track> tracks) {
    int[] trackOfThread = new int[profile.threads().size()];
    for (int number = 0; number < tracks.size(); number++) {
      trackOfThread[tracks.get(number).thread] = number;
    }
    return new GroupedPairs(
        tracks.stream().mapToInt(track -> track.rows).toArray(),
        sink ->
            byTime.forEach((rows, row) -> {
              int stack = view.stackOf(rows.thread(row), rows.stack(row));
              if (stack != View.LEFT_OUT) {
                sink.accept(trackOfThread[rows.thread(row)], stack, rows.weight(row));
              }
            }));
  }

  private void writeTrack(String name, long total, Rows rows) throws IOException {
    json.writeStartObject();
    json.writeStringProperty("type", "sampled");
    json.writeStringProperty("name", SafeText.of(profile.event().name() + ": " + name));
    json.writeStringProperty("unit", unit(profile.event()));
    json.writeNumberProperty("startValue", 0);
    json.writeNumberProperty("endValue", total);
    IntArrayList frames = new IntArrayList();
    writeSamples(
        "samples",
        rows,
        (stack, _) -> {
          view.stacks().readFrames((int) stack, frames);
          json.writeStartArray();
          for (int index = frames.size() - 1; index >= 0; index--) {
            json.writeNumber(frameIndexes[frames.get(index)]);
          }
          json.writeEndArray();
        });
    writeSamples("weights", rows, (_, weight) -> json.writeNumber(weight));
    json.writeEndObject();
  }

  /** Writes an array with an element for each run of rows that have the same stack. */
  private void writeSamples(String name, Rows rows, GroupedPairs.Visitor element)
      throws IOException {
    json.writeArrayPropertyStart(name);
    Merger merger = new Merger(element);
    rows.forEach(merger);
    merger.flush();
    json.writeEndArray();
  }

  private static String unit(Event event) {
    return switch (event.unit()) {
      case NANOSECONDS -> "nanoseconds";
      case BYTES -> "bytes";
      case EVENTS -> "none";
    };
  }
}
