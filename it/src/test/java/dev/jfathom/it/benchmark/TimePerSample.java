package dev.jfathom.it.benchmark;

import static dev.jfathom.it.benchmark.Benchmark.ASYNC;
import static dev.jfathom.it.benchmark.Benchmark.JFATHOM;
import static dev.jfathom.it.benchmark.Benchmark.JFR;
import static dev.jfathom.it.benchmark.Benchmark.TIMER;

import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/**
 * The time that one sample takes from the sampled thread. The Gaps workload reports how much of its
 * time it lost; what it loses with no profiler, just before and just after, is subtracted.
 */
final class TimePerSample implements Measurement {
  private static final List<Integer> DEPTHS = List.of(10, 100, 1000);

  /** Short, so that the samples stand out from the machine's own interrupts. */
  private static final Duration INTERVAL = Duration.ofMillis(1);

  private static final Duration SETTLING = Duration.ofSeconds(2);
  private static final Duration SPIN = Duration.ofSeconds(1);

  private final Table table = new Table("The cost of a sample", JFATHOM, ASYNC, JFR, TIMER);

  /** {@code othersNanos} is the CPU time of the target's other threads. */
  private record Spin(double onCpuNanos, double takenNanos, double othersNanos) {
    double shareTaken() {
      return takenNanos / onCpuNanos;
    }
  }

  @Override
  public Table table() {
    return table;
  }

  @Override
  public void measure() {
    for (int depth : DEPTHS) {
      try (Running target = Workload.start(Jdk.current(), List.of(), "Gaps", depth)) {
        spin(target, SPIN);
        for (String name : List.of(JFATHOM, ASYNC, JFR, TIMER)) {
          measure(target, depth, name);
        }
      }
    }
  }

  private void measure(Running target, int depth, String name) {
    Spin before = spin(target, SPIN.dividedBy(2));
    Spin settling;
    Spin profiled;
    long samples;
    long ownNanos;
    try (Profiler profiler = Profiler.attach(name, target.pid(), INTERVAL)) {
      settling = spin(target, SETTLING);
      ownNanos = -profiler.ownNanos();
      profiled = spin(target, SPIN);
      ownNanos += profiler.ownNanos();
      samples = profiler.stop();
    }
    Spin after = spin(target, SPIN.dividedBy(2));

    double extraShare = profiled.shareTaken() - (before.shareTaken() + after.shareTaken()) / 2;
    double micros = extraShare * INTERVAL.toNanos() / 1000;
    table.add("µs taken from the thread, " + depth + " frames", name, micros);
    double elsewhere =
        ownNanos + profiled.othersNanos() - before.othersNanos() - after.othersNanos();
    double inAll = micros + elsewhere / profiled.onCpuNanos() * INTERVAL.toNanos() / 1000;
    table.add("µs of CPU in all, " + depth + " frames", name, inAll);

    // A profiler that skipped samples would look cheap, so this has to be near 100.
    double due = (settling.onCpuNanos() + profiled.onCpuNanos()) / INTERVAL.toNanos();
    table.add("% of due samples delivered, " + depth + " frames", name, 100 * samples / due);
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
