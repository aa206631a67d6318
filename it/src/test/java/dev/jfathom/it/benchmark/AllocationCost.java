package dev.jfathom.it.benchmark;

import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;

/** How much a thread that does nothing but allocate is slowed, against runs before and after. */
final class AllocationCost {
  private static final String SLOWDOWN = "% slower";
  private static final String BY_CPU = "% slower by its CPU clock";
  private static final String NOISE = "% slower after than before";
  private static final String SPEED = "GB/s unprofiled";
  private static final int MANY_THREADS = 2000;
  private static final double SECONDS = 2;

  private final Table table = new Table("Allocates under -e alloc", SLOWDOWN, BY_CPU, NOISE, SPEED);

  /** Measures this alone, for so many rounds. */
  public static void main(String[] args) {
    AllocationCost cost = new AllocationCost();
    for (int round = Integer.parseInt(args[0]); round > 0; round--) {
      cost.measure();
    }
    System.out.println(cost.table());
  }

  Table table() {
    return table;
  }

  void measure() {
    measure("G1", "-XX:+UseG1GC", 0);
    measure("G1, " + MANY_THREADS + " idle threads", "-XX:+UseG1GC", MANY_THREADS);
    measure("Parallel, TLABs of 16 KiB", "-XX:+UseParallelGC -XX:-ResizeTLAB -XX:TLABSize=16k", 0);
    measure("Parallel, no TLABs", "-XX:+UseParallelGC -XX:-UseTLAB", 0);
  }

  private void measure(String row, String flags, int idleThreads) {
    try (Running target = AllocationRun.start(Jdk.current(), flags, idleThreads)) {
      AllocationRun.of(target, SECONDS / 2);
      AllocationRun before = AllocationRun.of(target, SECONDS);
      AllocationRun profiled = AllocationRun.profiled(target, 2 * SECONDS);
      AllocationRun after = AllocationRun.of(target, SECONDS);
      double speed = (before.bytesPerNano() + after.bytesPerNano()) / 2;
      table.add(row, SLOWDOWN, 100 * (speed / profiled.bytesPerNano() - 1));
      table.add(row, BY_CPU, 100 * ((before.bytes() + after.bytes()) / profiled.bytes() - 1));
      table.add(row, NOISE, 100 * (before.bytesPerNano() / after.bytesPerNano() - 1));
      table.add(row, SPEED, speed);
    }
  }
}
