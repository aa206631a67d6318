package dev.jfathom.formats.jfr;

import static dev.jfathom.formats.TestProfile.HOSTILE;
import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.ofClass;

import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.formats.TestProfile;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A profile that uses everything that JFR's standard events cannot represent. */
final class Awkward {
  private static final long INTERVAL = 1000;
  private static final List<ProfiledThread> THREADS =
      List.of(
          new ProfiledThread(7, 8, "first owner of the id", 1),
          new ProfiledThread(7, 8, "second owner of the id", 2),
          new ProfiledThread(9, 10, HOSTILE, 3, HOSTILE),
          new ProfiledThread(9, 11, "", 4, "app.jar"),
          ProfiledThread.virtual(7, "worker-1"),
          ProfiledThread.virtual(7, ""));

  private final FrameTable frames = new FrameTable();
  private final StackTable stacks = new StackTable();

  private Awkward() {}

  static Profile profile() {
    return new Awkward().build();
  }

  private Profile build() {
    List<Series> series = new ArrayList<>();
    for (String round : List.of("", " again " + HOSTILE)) {
      for (Event.Kind kind : Event.Kind.values()) {
        series.add(new Series(new Event(kind, kind + round, INTERVAL), samples(round.isEmpty())));
      }
    }
    series.add(new Series(new Event(Event.Kind.COUNTER, "never", 0), new Samples()));
    series.getFirst().samples().add(5, 2, everyKindOfFrame(), 1, INTERVAL, ThreadState.RUNNING);
    RecordingInfo info =
        new RecordingInfo(
            7,
            HOSTILE,
            "HotSpot 25",
            "perf and stop",
            Instant.parse("2026-01-31T23:59:59.123456789Z"),
            Duration.ofNanos(2_500_000_001L),
            12,
            Duration.ofNanos(987_654_321),
            List.of(
                Finding.text("A note with $1, \\n and \\u0041 as they stand."),
                Finding.text(HOSTILE)));
    return new Profile(info, frames, stacks, THREADS, series);
  }

  private Samples samples(boolean many) {
    Samples samples = new Samples();
    int plain = stack(java("run"));
    samples.add(-3, 0, plain, 1, INTERVAL, ThreadState.RUNNING);
    samples.add(-3, 1, plain, 3, (1L << 60) + 1, ThreadState.PARKED);
    if (many) {
      int array = stack(java("run"), ofClass(FrameKind.CLASS, "java.lang.String[][]"));
      for (ThreadState state : ThreadState.values()) {
        samples.add(40, 4, array, 1, INTERVAL, state);
      }
      int large = stack(ofClass(FrameKind.CLASS_OUTSIDE_BUFFER, "byte[]"));
      samples.add(40, 5, large, 2, 2 * INTERVAL, ThreadState.BLOCKED);
      samples.add(50, 2, stack(ofClass(FrameKind.CLASS, HOSTILE)), 1, 0, ThreadState.RUNNING);
      samples.add(60, 3, StackTable.EMPTY, 1, 1, ThreadState.SLEEPING);
    }
    return samples;
  }

  private int everyKindOfFrame() {
    List<Routine> routines =
        List.of(
            new Routine("app/App", "run", "(I[Ljava/lang/String;)V", "App.java"),
            new Routine(HOSTILE, HOSTILE, HOSTILE, HOSTILE),
            new Routine("libz.so.1", "", "", ""),
            Routine.named(""));
    Stream<Frame> code =
        Stream.of(FrameKind.values())
            .flatMap(kind ->
                routines.stream()
                    .map(routine ->
                        routine.sourceFile().isEmpty()
                            ? Frame.of(TestProfile.runtimeOf(kind), kind, routine)
                            : new Frame(
                                TestProfile.runtimeOf(kind), kind, routine, 70_000, 65_535)));
    return stack(
        Stream.concat(Stream.of(Markers.incomplete(StopReason.STALE_CODE), Markers.GUESSED), code)
            .toArray(Frame[]::new));
  }

  private int stack(Frame... outermostFirst) {
    int stack = StackTable.EMPTY;
    for (Frame frame : outermostFirst) {
      stack = stacks.push(stack, frames.intern(frame));
    }
    return stack;
  }
}
