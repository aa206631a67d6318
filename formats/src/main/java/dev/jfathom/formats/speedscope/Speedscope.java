package dev.jfathom.formats.speedscope;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import dev.jfathom.core.SafeText;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.view.ThreadLabels;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  /**
   * The samples of one of speedscope's profiles. Consecutive samples with the same stack are
   * merged.
   */
  private static final class Track {
    final String name;
    final IntArrayList stacks = new IntArrayList();
    final LongArrayList weights = new LongArrayList();
    long weight;

    Track(String name) {
      this.name = name;
    }

    void add(int stack, long more) {
      int last = stacks.size() - 1;
      if (last >= 0 && stacks.get(last) == stack) {
        weights.set(last, weights.get(last) + more);
      } else {
        stacks.add(stack);
        weights.add(more);
      }
      weight += more;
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

  /** A {@link dev.jfathom.core.view.ProfileWriter}. */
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

  private void writeEvent() {
    List<Track> threads = threads();
    if (threads.size() != 1) {
      Track all = new Track("all threads");
      for (int stack : view.sampledStacks()) {
        all.add(stack, view.weight(stack));
      }
      writeTrack(all);
    }
    threads.forEach(this::writeTrack);
  }

  /** A track for each thread, the heaviest first. */
  private List<Track> threads() {
    Samples samples = profile.samples();
    Map<Integer, Track> tracks = new LinkedHashMap<>();
    for (int row :
        IndirectSort.mergesort(
            0,
            samples.size(),
            (one, other) -> Long.compare(samples.timeNanos(one), samples.timeNanos(other)))) {
      if (view.stackOfRow(row) != View.LEFT_OUT) {
        tracks
            .computeIfAbsent(
                samples.thread(row),
                thread -> new Track(labels.withId(profile.threads().get(thread))))
            .add(view.stackOfRow(row), samples.weight(row));
      }
    }
    return tracks.values().stream()
        .sorted(Comparator.comparingLong(track -> -track.weight))
        .toList();
  }

  private void writeTrack(Track track) {
    json.writeStartObject();
    json.writeStringProperty("type", "sampled");
    json.writeStringProperty("name", SafeText.of(profile.event().name() + ": " + track.name));
    json.writeStringProperty("unit", unit(profile.event()));
    json.writeNumberProperty("startValue", 0);
    json.writeNumberProperty("endValue", track.weight);
    json.writeArrayPropertyStart("samples");
    IntArrayList frames = new IntArrayList();
    for (int sample = 0; sample < track.stacks.size(); sample++) {
      view.stacks().readFrames(track.stacks.get(sample), frames);
      json.writeStartArray();
      for (int index = frames.size() - 1; index >= 0; index--) {
        json.writeNumber(frameIndexes[frames.get(index)]);
      }
      json.writeEndArray();
    }
    json.writeEndArray();
    json.writeName("weights");
    json.writeArray(track.weights.buffer, 0, track.weights.size());
    json.writeEndObject();
  }

  private static String unit(Event event) {
    return switch (event.unit()) {
      case NANOSECONDS -> "nanoseconds";
      case BYTES -> "bytes";
      case EVENTS -> "none";
    };
  }
}
