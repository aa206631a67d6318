package dev.jfathom.cli.output;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.OutputFormat;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The slices of a recording with many samples of few stacks. */
final class LongRecording {
  static final int ROWS_PER_SLICE = 10_000;
  static final List<String> FORMATS =
      List.of("summary", "collapsed", "html", "pprof", "otlp", "speedscope");

  private static final Duration SLICE = Duration.ofSeconds(5);
  private static final int STACKS = 20;
  private static final int THREADS = 3;

  /** An event that has a sampling error, whose estimate groups the rows by time. */
  private static final Event ALLOC = new Event(Event.Kind.ALLOC, "alloc", 1000);

  private LongRecording() {}

  /** Delivers SLICES to every format, with FOLDER as the temporary folder. */
  public static void main(String[] slicesAndFolder) {
    List<Outputs.Request> requests =
        FORMATS.stream()
            .map(format -> new Outputs.Request("/dev/null", OutputFormat.named(format)))
            .toList();
    try (Outputs outputs = open(requests, Path.of(slicesAndFolder[1]))) {
      slices(0, Integer.parseInt(slicesAndFolder[0])).forEach(outputs::append);
      outputs.finish();
      System.exit(outputs.anyFailed() ? 1 : 0);
    }
  }

  static Outputs open(List<Outputs.Request> requests, Path temporaryFolder) {
    return Outputs.open(requests, ViewOptions.DEFAULT).safeguarded(new Rescue(temporaryFolder));
  }

  static Stream<Profile> slices(int from, int to) {
    return IntStream.range(from, to).mapToObj(LongRecording::slice);
  }

  private static Profile slice(int number) {
    FrameTable frames = new FrameTable();
    StackTable stacks = new StackTable();
    for (int stack = 0; stack < STACKS; stack++) {
      stacks.push(stack / 5, frames.intern(Frame.of(FrameKind.NATIVE, Routine.named("f" + stack))));
    }
    SplittableRandom random = new SplittableRandom(number);
    Samples samples = new Samples();
    long step = SLICE.toNanos() / ROWS_PER_SLICE;
    for (int row = 0; row < ROWS_PER_SLICE; row++) {
      samples.add(
          step * Math.max(0, row - random.nextInt(10)),
          random.nextInt(THREADS),
          1 + random.nextInt(STACKS),
          1,
          ALLOC.interval() * (1 + random.nextInt(3)),
          ThreadState.RUNNING);
    }
    Instant start = Instant.parse("2026-01-01T00:00:00Z").plus(SLICE.multipliedBy(number));
    return new Profile(
        RecordingInfo.unknown("App").withSpan(start, SLICE),
        frames,
        stacks,
        IntStream.rangeClosed(1, THREADS).mapToObj(id -> new ProfiledThread(1, id, "t")).toList(),
        List.of(new Series(ALLOC, samples)));
  }
}
