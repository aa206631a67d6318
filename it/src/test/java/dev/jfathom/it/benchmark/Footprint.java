package dev.jfathom.it.benchmark;

import static dev.jfathom.it.benchmark.Benchmark.ASYNC;
import static dev.jfathom.it.benchmark.Benchmark.JFATHOM;
import static dev.jfathom.it.benchmark.Benchmark.UNPROFILED;

import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.time.Duration;
import java.util.List;

/**
 * The CPU time and memory that profiling CompileLoop costs. async-profiler has no process of its
 * own: its CPU time is the time taken from the target, and its memory is in the target.
 */
final class Footprint {
  private static final int SAMPLES_A_SECOND = 200;
  private static final int UNTIL_KILLED_SECONDS = 86_400;
  private static final int WARM_UP_ITERATIONS = 4;
  private static final Duration CALIBRATION = Duration.ofSeconds(1);

  /** Counted as start-up: reading symbols, filling caches and compiling jfathom itself. */
  private static final Duration START_UP = Duration.ofSeconds(3);

  /** With the heap resident from the start, growth is the JIT's, and the profiler's. */
  private static final List<String> FIXED_HEAP =
      List.of("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch");

  private static final String RATE = "samples a second";
  private static final String GROWTH = "growth of the target's resident memory, MB";

  private final Table table = new Table("On CompileLoop", JFATHOM, ASYNC, UNPROFILED);
  private final Duration window;

  Footprint(Duration window) {
    this.window = window;
  }

  Table table() {
    return table;
  }

  void measure() throws InterruptedException {
    for (String name : List.of(JFATHOM, ASYNC, UNPROFILED)) {
      try (Running target =
          Workload.start(
              Jdk.current(),
              FIXED_HEAP,
              "CompileLoop",
              UNTIL_KILLED_SECONDS,
              Project.COMPILE_LOOP_INPUT,
              WARM_UP_ITERATIONS)) {
        double cores = coresUsed(target, CALIBRATION);
        Duration interval = Duration.ofNanos((long) (cores * 1e9 / SAMPLES_A_SECOND));
        double resident = Proc.megabytes(target.pid(), "VmRSS");
        switch (name) {
          case JFATHOM -> measureJfathom(target, interval);
          case ASYNC -> measureAsync(target, interval);
          default -> Thread.sleep(START_UP.plus(window));
        }
        table.add(GROWTH, name, Proc.megabytes(target.pid(), "VmRSS") - resident);
      }
    }
  }

  private void measureJfathom(Running target, Duration interval) throws InterruptedException {
    long start = System.nanoTime();
    try (var jfathom = new Profiler.Jfathom(target.pid(), interval)) {
      table.add("time until recording, ms", JFATHOM, (System.nanoTime() - start) / 1e6);
      Thread.sleep(START_UP);
      String startUp = "own CPU up to " + START_UP.toSeconds() + " s into the recording, ms";
      table.add(startUp, JFATHOM, (double) cpuTime(jfathom.process()).toMillis());
      table.add(
          "own CPU after that, % of a core", JFATHOM, 100 * coresUsed(jfathom.process(), window));
      addRate(JFATHOM, jfathom.stop());
      table.add("own peak resident memory, MB", JFATHOM, jfathom.peakMegabytes());
    }
  }

  private void measureAsync(Running target, Duration interval) throws InterruptedException {
    Profiler async = new Profiler.Async(target.pid(), interval);
    Thread.sleep(START_UP.plus(window));
    addRate(ASYNC, async.stop());
  }

  private void addRate(String name, long samples) {
    table.add(RATE, name, (double) samples / START_UP.plus(window).toSeconds());
  }

  static double coresUsed(Running process, Duration time) throws InterruptedException {
    Duration before = cpuTime(process);
    Thread.sleep(time);
    return (double) cpuTime(process).minus(before).toNanos() / time.toNanos();
  }

  static Duration cpuTime(Running process) {
    return process.handle().info().totalCpuDuration().orElseThrow();
  }
}
