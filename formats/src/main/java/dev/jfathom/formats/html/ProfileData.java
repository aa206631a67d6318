package dev.jfathom.formats.html;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.view.FrameNames;
import dev.jfathom.core.view.ThreadLabels;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import java.io.IOException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;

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
    int rows = samples.size();
    IntPredicate kept =
        view.leavesOutRows() ? row -> view.stackOfRow(row) != View.LEFT_OUT : _ -> true;
    json.intColumn("rowStacks", rows, kept, row -> stacks.placeOf(view.stackOfRow(row)));
    json.intColumn("rowThreads", rows, kept, samples::thread);
    json.intColumn("rowStates", rows, kept, row -> STATES.indexOf(samples.state(row)));
    json.intColumn("rowCounts", rows, kept, samples::count);
    json.doubleColumn("rowWeights", rows, kept, row -> (double) samples.weight(row));
    IntToLongFunction millis = millis(one.profile());
    long[] latest = {0};
    json.doubleColumn(
        "rowMillisSteps",
        rows,
        kept,
        row -> {
          long previous = latest[0];
          latest[0] = millis.applyAsLong(row);
          return (double) (latest[0] - previous);
        });
  }

  /**
   * The time of each row in milliseconds, or {@link #NO_TIME}. Unsampled time cannot be placed on
   * the timeline, because only its sum is known, or the thread's state is unknown. The exception is
   * a wall-clock row that saw the thread running but got no stack.
   */
  private static IntToLongFunction millis(Profile one) {
    Samples samples = one.samples();
    IntPredicate seenRunning =
        row -> one.event().kind() == Event.Kind.WALL && samples.state(row) == ThreadState.RUNNING;
    BitSet unsampled = Markers.unsampledStacks(one);
    return row ->
        unsampled.get(samples.stack(row)) && !seenRunning.test(row)
            ? NO_TIME
            : TimeUnit.NANOSECONDS.toMillis(Math.max(samples.timeNanos(row), 0));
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
