package dev.jfathom.formats.html;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.view.FrameNames;
import dev.jfathom.core.view.ThreadLabels;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Writes the data of a profile's page. Its series share methods and threads, and nothing else. */
final class ProfileData {
  private static final long NO_TIME = -1;
  private static final List<ThreadState> STATES = List.of(ThreadState.values());

  /** A profile with one series, and its view under the options. */
  private record Viewed(Profile profile, View view) {}

  private final Profile profile;
  private final ViewOptions options;
  private final PageJson json;
  private final Map<PageMethod, Integer> methods = new LinkedHashMap<>();

  ProfileData(Profile profile, ViewOptions options, PageJson json) {
    this.profile = profile;
    this.options = options;
    this.json = json;
  }

  void write() throws IOException {
    List<Viewed> series =
        profile.series().stream()
            .map(profile::only)
            .map(one -> new Viewed(one, View.detailedForTables(one, options)))
            .toList();
    json.text("title", options.titleFor(profile.info()));
    json.text("runtimeName", StackData.runtimeName(profile.frames()));
    json.fraction("minWidthPercent", options.minWidth());
    json.flag("reverse", options.reverse());
    json.texts("states", STATES.stream().map(PageJson::word).toList());
    ThreadLabels labels = new ThreadLabels(profile, options);
    json.objects(
        "threads",
        profile.threads(),
        thread -> {
          json.text("name", labels.name(thread));
          json.number("tid", thread.tid());
        });
    json.objects("series", series, this::series);
    methods(new SourceExcerpts(options.sources(), series.stream().map(Viewed::view).toList()));
  }

  private void series(Viewed one) throws IOException {
    View view = one.view();
    RecordingData.write(json, "recording", one.profile(), view.samplesLeftOut());
    StackData stacks = new StackData(view.frames(), view.stacks(), options.splits());
    stacks.write(json, frame -> method(view.frames().get(frame)));

    Samples samples = one.profile().samples();
    int[] rows =
        IntStream.range(0, samples.size())
            .filter(row -> view.stackOfRow(row) != View.LEFT_OUT)
            .toArray();
    json.intColumn("rowStacks", rows.length, at -> stacks.placeOf(view.stackOfRow(rows[at])));
    json.intColumn("rowThreads", rows.length, at -> samples.thread(rows[at]));
    json.intColumn("rowStates", rows.length, at -> STATES.indexOf(samples.state(rows[at])));
    json.intColumn("rowCounts", rows.length, at -> samples.count(rows[at]));
    json.doubleColumn("rowWeights", rows.length, at -> (double) samples.weight(rows[at]));
    long[] millis = millis(one.profile(), rows);
    json.doubleColumn(
        "rowMillisSteps",
        rows.length,
        at -> (double) (millis[at] - (at == 0 ? 0 : millis[at - 1])));
  }

  /**
   * The time of each row in milliseconds, or {@link #NO_TIME}. Unsampled time cannot be placed on
   * the timeline, because only its sum is known, or the thread's state is unknown. The exception is
   * a wall-clock row that saw the thread running but got no stack.
   */
  private long[] millis(Profile one, int[] rows) {
    Samples samples = one.samples();
    IntPredicate seenRunning =
        row -> one.event().kind() == Event.Kind.WALL && samples.state(row) == ThreadState.RUNNING;
    int[] outermost = profile.stacks().outermostFrames();
    IntPredicate isUnsampled =
        stack ->
            stack != StackTable.EMPTY
                && profile.frames().get(outermost[stack]).equals(Markers.UNSAMPLED);
    return Arrays.stream(rows)
        .mapToLong(row ->
            isUnsampled.test(samples.stack(row)) && !seenRunning.test(row)
                ? NO_TIME
                : TimeUnit.NANOSECONDS.toMillis(Math.max(samples.timeNanos(row), 0)))
        .toArray();
  }

  private int method(Frame frame) {
    String name =
        frame.kind() == FrameKind.KERNEL
            ? FrameNames.full(frame, options)
            : FrameNames.routine(frame, options);
    return methods.computeIfAbsent(PageMethod.of(frame, name, options), _ -> methods.size());
  }

  private void methods(SourceExcerpts sources) throws IOException {
    json.objects(
        "methods",
        methods.keySet(),
        method -> {
          method.write(json);
          int excerpt = sources.numberOf(method.source());
          if (excerpt >= 0) {
            json.number("excerpt", excerpt);
          }
        });
    json.objects(
        "excerpts",
        sources.excerpts(),
        excerpt -> excerpt.forEach((line, text) -> json.text(line.toString(), text)));
    json.texts("sourceNotes", sources.notes());
    json.flag("searchedSources", !options.sources().isEmpty());
  }
}
