package dev.jfathom.it.benchmark;

import dev.jfathom.Recording;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import java.util.Arrays;

/**
 * How much a thread that does nothing but allocate is slowed. Its speed drifts by more than that
 * within seconds, so many short turns are compared, each with an unprofiled one next to it.
 */
final class AllocationCost implements Measurement {
  private static final String SLOWDOWN = "% slower";
  private static final String ERROR = "standard error";
  private static final String AT_START = "% slower at the start";
  private static final String SPEED = "GB/s unprofiled";
  private static final int MANY_THREADS = 2000;
  private static final int PAIRS = 10;
  private static final double TURN_SECONDS = 0.25;

  /** A recording starts with bursts: of what the rate limit allows, and of reading symbols. */
  private static final double START_SECONDS = 0.75;

  private record Speeds(double atStart, double later) {}

  private final Table table =
      new Table("Allocates under -e alloc", SLOWDOWN, ERROR, AT_START, SPEED);

  @Override
  public Table table() {
    return table;
  }

  @Override
  public void measure() {
    measure("G1", "-XX:+UseG1GC", 0);
    measure("G1, " + MANY_THREADS + " idle threads", "-XX:+UseG1GC", MANY_THREADS);
    measure("Parallel, TLABs of 16 KiB", "-XX:+UseParallelGC -XX:-ResizeTLAB -XX:TLABSize=16k", 0);
    measure("Parallel, no TLABs", "-XX:+UseParallelGC -XX:-UseTLAB", 0);
  }

  private void measure(String row, String flags, int idleThreads) {
    try (Running target = AllocationRun.start(Jdk.current(), flags, idleThreads)) {
      profiled(target);
      double[] slowdowns = new double[PAIRS];
      double slowdownsAtStart = 0;
      double sumOfSpeeds = 0;
      for (int pair = 0; pair < PAIRS; pair++) {
        double before = speed(target, TURN_SECONDS);
        Speeds profiled = profiled(target);
        double alone = (before + speed(target, TURN_SECONDS)) / 2;
        slowdowns[pair] = Math.log(alone / profiled.later());
        slowdownsAtStart += Math.log(alone / profiled.atStart());
        sumOfSpeeds += alone;
      }
      double mean = Arrays.stream(slowdowns).sum() / PAIRS;
      double squares = Arrays.stream(slowdowns).map(s -> (s - mean) * (s - mean)).sum();
      table.add(row, SLOWDOWN, 100 * Math.expm1(mean));
      table.add(row, ERROR, 100 * Math.sqrt(squares / (PAIRS - 1) / PAIRS));
      table.add(row, AT_START, 100 * Math.expm1(slowdownsAtStart / PAIRS));
      table.add(row, SPEED, sumOfSpeeds / PAIRS);
    }
  }

  private static Speeds profiled(Running target) {
    try (Recording _ = Recording.ofProcess(target.pid()).event("alloc").start()) {
      return new Speeds(speed(target, START_SECONDS), speed(target, 2 * TURN_SECONDS));
    }
  }

  private static double speed(Running target, double seconds) {
    return AllocationRun.of(target, seconds).bytesPerNano();
  }
}
