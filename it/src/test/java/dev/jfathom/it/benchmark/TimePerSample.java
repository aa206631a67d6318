package dev.jfathom.it.benchmark;

import static dev.jfathom.it.benchmark.Benchmark.ASYNC;
import static dev.jfathom.it.benchmark.Benchmark.JFATHOM;
import static dev.jfathom.it.benchmark.Benchmark.JFR;
import static dev.jfathom.it.benchmark.Benchmark.NO_ROOT;
import static dev.jfathom.it.benchmark.Benchmark.TIMER;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Dotnet;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * The time that one sample takes from the sampled thread. The Gaps workload reports how much of its
 * time it lost; what it loses with no profiler, just before and just after, is subtracted.
 */
final class TimePerSample implements Measurement {
  /** Short, so that the samples stand out from the machine's own interrupts. */
  private static final Duration INTERVAL = Duration.ofMillis(1);

  /** jfathom compiles itself meanwhile, so its cost is given for this time and for after it. */
  private static final Duration WARM_UP = Duration.ofSeconds(30);

  /** The other profilers are native code, and need less. */
  private static final Duration SETTLING = Duration.ofSeconds(2);

  private static final Duration SPIN = Duration.ofSeconds(8);
  private static final Duration BASELINE = Duration.ofSeconds(1);

  /** A column of the table: a profiler, and the command of its target for a depth. */
  private record Subject(String column, String profiler, IntFunction<Command> target) {}

  private final List<Integer> depths;
  private final List<Subject> subjects;
  private final Table table;

  /** {@code othersNanos} is the CPU time of the target's other threads. */
  private record Spin(double onCpuNanos, double takenNanos, double othersNanos) {
    double shareTaken() {
      return takenNanos / onCpuNanos;
    }

    Spin plus(Spin other) {
      return new Spin(
          onCpuNanos + other.onCpuNanos,
          takenNanos + other.takenNanos,
          othersNanos + other.othersNanos);
    }
  }

  private TimePerSample(String title, List<Integer> depths, List<Subject> subjects) {
    this.depths = depths;
    this.subjects = subjects;
    table = new Table(title, subjects.stream().map(Subject::column).toArray(String[]::new));
  }

  /** Each profiler on a JVM. */
  static TimePerSample ofProfilers() {
    return new TimePerSample(
        "The cost of a sample",
        List.of(10, 100, 1000),
        Stream.of(JFATHOM, NO_ROOT, ASYNC, JFR, TIMER).map(name -> onJvm(name, name)).toList());
  }

  /** jfathom on a JVM and on each release of .NET. */
  static TimePerSample ofRuntimes() {
    List<Subject> subjects = new ArrayList<>(List.of(onJvm("HotSpot", JFATHOM)));
    for (Dotnet dotnet : Dotnet.all()) {
      subjects.add(
          new Subject(
              dotnet.toString(), JFATHOM, depth -> Dotnet.command(dotnet.words("Gaps", depth))));
    }
    return new TimePerSample("The cost of jfathom's sample", List.of(100), subjects);
  }

  /**
   * A profiler with no capabilities may read only a target that has none. The others get one that
   * has all, since async-profiler opens its perf events with the target's rights.
   */
  private static Subject onJvm(String column, String profiler) {
    List<String> wrapper = profiler.equals(NO_ROOT) ? Profiler.NO_CAPABILITIES : List.of();
    return new Subject(
        column,
        profiler,
        depth -> Command.of(wrapper, Jdk.current().command(List.of(), "Gaps", depth)));
  }

  @Override
  public Table table() {
    return table;
  }

  @Override
  public void measure() {
    for (int depth : depths) {
      for (Subject subject : subjects) {
        try (Running target = Workload.start(subject.target().apply(depth))) {
          spin(target, BASELINE);
          measure(target, depth, subject.column(), subject.profiler());
        }
      }
    }
  }

  private void measure(Running target, int depth, String name, String profilerName) {
    boolean warmsUp = profilerName.equals(JFATHOM) || profilerName.equals(NO_ROOT);
    Spin before = spin(target, BASELINE);
    Spin early;
    Spin late;
    long[] ownNanos = new long[3];
    long samples;
    try (Profiler profiler = Profiler.attach(profilerName, target.pid(), INTERVAL)) {
      ownNanos[0] = profiler.ownNanos();
      early = spin(target, warmsUp ? WARM_UP : SETTLING);
      ownNanos[1] = profiler.ownNanos();
      late = spin(target, SPIN);
      ownNanos[2] = profiler.ownNanos();
      samples = profiler.stop();
    }
    Spin alone = before.plus(spin(target, BASELINE));

    String frames = ", " + depth + " frames";
    table.add("µs taken from the thread" + frames, name, microsTaken(late, alone));
    table.add(
        "µs of CPU in all" + frames, name, microsInAll(late, alone, ownNanos[2] - ownNanos[1]));
    if (warmsUp) {
      String row = "the same in the first " + WARM_UP.toSeconds() + " s" + frames;
      table.add(row, name, microsInAll(early, alone, ownNanos[1] - ownNanos[0]));
    }
    // A profiler that skipped samples would look cheap, so this has to be near 100.
    double due = early.plus(late).onCpuNanos() / INTERVAL.toNanos();
    table.add("% of due samples delivered" + frames, name, 100 * samples / due);
  }

  private static double microsTaken(Spin profiled, Spin alone) {
    return (profiled.shareTaken() - alone.shareTaken()) * INTERVAL.toNanos() / 1000;
  }

  private static double microsInAll(Spin profiled, Spin alone, long ownNanos) {
    double elsewhere =
        (ownNanos + profiled.othersNanos()) / profiled.onCpuNanos()
            - alone.othersNanos() / alone.onCpuNanos();
    return microsTaken(profiled, alone) + elsewhere * INTERVAL.toNanos() / 1000;
  }

  private static Spin spin(Running target, Duration time) {
    int seen = target.stdout().length();
    Map<Integer, Long> before = Proc.cpuNanos(target.pid());
    target.type(time.toMillis() + "\n");
    target.await("a measurement", () -> target.stdout().indexOf('\n', seen) >= 0);
    String[] nanos = target.stdout().substring(seen).strip().split(" ", 2);
    LongSummaryStatistics used =
        Proc.cpuNanos(target.pid()).entrySet().stream()
            .mapToLong(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
            .summaryStatistics();
    return new Spin(
        Double.parseDouble(nanos[0]),
        Double.parseDouble(nanos[1]),
        (double) (used.getSum() - used.getMax()));
  }
}
