package dev.jfathom.it.benchmark;

import static dev.jfathom.it.benchmark.Benchmark.ASYNC;
import static dev.jfathom.it.benchmark.Benchmark.JFATHOM;

import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;

/**
 * The time that one sample takes from the sampled thread. The Gaps workload reports how much of its
 * time it lost; what it loses with no profiler, just before and just after, is subtracted.
 */
final class TimePerSample {
  private static final List<Integer> DEPTHS = List.of(10, 100, 1000);

  /** Short, so that the samples stand out from the machine's own interrupts. */
  private static final Duration INTERVAL = Duration.ofMillis(1);

  private static final Duration SETTLING = Duration.ofMillis(500);
  private static final Duration SPIN = Duration.ofSeconds(1);

  private final Table table = new Table("Taken from the target", JFATHOM, ASYNC);

  private record Spin(double onCpuNanos, double takenNanos) {
    double shareTaken() {
      return takenNanos / onCpuNanos;
    }
  }

  Table table() {
    return table;
  }

  void measure() {
    for (int depth : DEPTHS) {
      try (Running target = Workload.start(Jdk.current(), List.of(), "Gaps", depth)) {
        spin(target, SETTLING);
        measure(target, depth, JFATHOM, Profiler.Jfathom::new);
        measure(target, depth, ASYNC, Profiler.Async::new);
      }
    }
  }

  private void measure(
      Running target, int depth, String name, BiFunction<Integer, Duration, Profiler> attach) {
    Spin before = spin(target, SPIN.dividedBy(2));
    Spin settling;
    Spin profiled;
    long samples;
    try (Profiler profiler = attach.apply(target.pid(), INTERVAL)) {
      settling = spin(target, SETTLING);
      profiled = spin(target, SPIN);
      samples = profiler.stop();
    }
    Spin after = spin(target, SPIN.dividedBy(2));

    double extraShare = profiled.shareTaken() - (before.shareTaken() + after.shareTaken()) / 2;
    double micros = extraShare * INTERVAL.toNanos() / 1000;
    table.add("microseconds a sample, " + depth + " frames", name, micros);

    // A profiler that skipped samples would look cheap, so this has to be near 100.
    double due = (settling.onCpuNanos() + profiled.onCpuNanos()) / INTERVAL.toNanos();
    table.add("% of due samples delivered, " + depth + " frames", name, 100 * samples / due);
  }

  private static Spin spin(Running target, Duration time) {
    int seen = target.stdout().length();
    target.type(time.toMillis() + "\n");
    target.await("a measurement", () -> target.stdout().indexOf('\n', seen) >= 0);
    String[] nanos = target.stdout().substring(seen).strip().split(" ", 2);
    return new Spin(Double.parseDouble(nanos[0]), Double.parseDouble(nanos[1]));
  }
}
