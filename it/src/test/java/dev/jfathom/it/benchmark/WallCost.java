package dev.jfathom.it.benchmark;

import static dev.jfathom.it.benchmark.Benchmark.ASYNC;
import static dev.jfathom.it.benchmark.Benchmark.JFATHOM;
import static dev.jfathom.it.benchmark.Footprint.coresUsed;

import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.time.Duration;
import java.util.List;

/** The CPU time that wall-clock sampling of many idle threads costs, in and outside the target. */
final class WallCost implements Measurement {
  private static final int IDLE_THREADS = 2000;
  private static final Duration INTERVAL = Duration.ofMillis(10);
  private static final Duration START_UP = Duration.ofSeconds(3);
  private static final Duration WINDOW = Duration.ofSeconds(5);
  private static final String OWN = "own CPU, % of a core";
  private static final String ADDED = "added to the target's CPU, % of a core";

  private final Table table =
      new Table(
          "Wall-clock time of Waits, " + IDLE_THREADS + " idle threads, 10 ms", JFATHOM, ASYNC);

  @Override
  public Table table() {
    return table;
  }

  @Override
  public void measure() throws InterruptedException {
    try (Running target = Workload.start(Jdk.current(), List.of(), "Waits", 0, IDLE_THREADS)) {
      double alone = coresUsed(target, WINDOW);
      try (var jfathom = new Profiler.Jfathom(target.pid(), INTERVAL, "-e", "wall")) {
        Thread.sleep(START_UP);
        table.add(OWN, JFATHOM, 100 * coresUsed(jfathom.process(), WINDOW));
        table.add(ADDED, JFATHOM, 100 * (coresUsed(target, WINDOW) - alone));
        jfathom.stop();
      }
      Profiler async = new Profiler.Async(target.pid(), "wall", INTERVAL);
      Thread.sleep(START_UP);
      table.add(ADDED, ASYNC, 100 * (coresUsed(target, WINDOW) - alone));
      async.stop();
    }
  }
}
