package dev.jfathom.it.benchmark;

import static dev.jfathom.it.benchmark.Benchmark.ASYNC;
import static dev.jfathom.it.benchmark.Benchmark.JFATHOM;
import static dev.jfathom.it.benchmark.Footprint.coresUsed;

import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.time.Duration;
import java.util.List;

/** The CPU time that wall-clock sampling of many threads costs, in and outside the target. */
final class WallCost implements Measurement {
  private static final Duration INTERVAL = Duration.ofMillis(10);
  private static final Duration SETTLING = Duration.ofSeconds(3);
  private static final Duration WINDOW = Duration.ofSeconds(5);

  private final Table table = new Table("Wall-clock time at 10 ms, % of a core", JFATHOM, ASYNC);

  @Override
  public Table table() {
    return table;
  }

  @Override
  public void measure() throws InterruptedException {
    // C2 would compile the 2,000 classes in bursts, which take more CPU time than any profiler.
    List<String> onlyC1 = List.of("-XX:TieredStopAtLevel=1");
    try (Running crowd = Workload.start(Jdk.current(), onlyC1, "Crowd", 200, 2000)) {
      measure("Crowd, 200 threads: ", crowd, Duration.ofSeconds(30));
    }
    try (Running waits = Workload.start(Jdk.current(), List.of(), "Waits", 0, 2000)) {
      measure("Waits, 2,000 idle threads: ", waits, SETTLING);
    }
  }

  private void measure(String name, Running target, Duration warmUp) throws InterruptedException {
    double profiled;
    try (var jfathom = new Profiler.Jfathom(target.pid(), INTERVAL, "-e", "wall")) {
      String early = name + "own CPU in the first " + warmUp.toSeconds() + " s";
      table.add(early, JFATHOM, 100 * coresUsed(jfathom.process(), warmUp));
      long ownBefore = jfathom.ownNanos();
      profiled = coresUsed(target, WINDOW);
      table.add(
          name + "own CPU", JFATHOM, 100.0 * (jfathom.ownNanos() - ownBefore) / WINDOW.toNanos());
      jfathom.stop();
    }
    double alone = coresUsed(target, WINDOW);
    table.add(name + "added to the target", JFATHOM, 100 * (profiled - alone));

    Profiler async = new Profiler.Async(target.pid(), "wall", INTERVAL);
    Thread.sleep(SETTLING);
    table.add(name + "added to the target", ASYNC, 100 * (coresUsed(target, WINDOW) - alone));
    async.stop();
  }
}
