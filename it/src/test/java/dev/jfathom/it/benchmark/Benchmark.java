package dev.jfathom.it.benchmark;

import dev.jfathom.it.harness.AsyncProfiler;
import dev.jfathom.it.harness.Jdk;
import java.io.IOException;
import java.time.Duration;

/** Runs every measurement in each round, so that a change in the machine's load hits all alike. */
public final class Benchmark {
  static final String JFATHOM = "jfathom";
  static final String ASYNC = "async-profiler";
  static final String UNPROFILED = "no profiler";

  private Benchmark() {}

  /** The arguments are the number of rounds and the seconds of each recording of CompileLoop. */
  public static void main(String[] args) throws IOException, InterruptedException {
    int rounds = Integer.parseInt(args[0]);
    AsyncProfiler.unpack();
    System.out.print(Profiler.Jfathom.command("--version").run().succeeded().stdout());
    System.out.printf(
        "Target: %s on %d CPUs. Medians (and ranges) of %d rounds.%n%n",
        Jdk.current(), Runtime.getRuntime().availableProcessors(), rounds);

    TimePerSample timePerSample = new TimePerSample();
    Footprint footprint = new Footprint(Duration.ofSeconds(Long.parseLong(args[1])));
    DumpTime dumpTime = new DumpTime();
    WallCost wallCost = new WallCost();
    AllocationCost allocationCost = new AllocationCost();
    for (int round = 1; round <= rounds; round++) {
      System.err.println("round " + round + " of " + rounds);
      timePerSample.measure();
      footprint.measure();
      dumpTime.measure();
      wallCost.measure();
      allocationCost.measure();
    }
    System.out.println(timePerSample.table());
    System.out.println(footprint.table());
    System.out.println(dumpTime.table());
    System.out.println(wallCost.table());
    System.out.println(allocationCost.table());
  }
}
