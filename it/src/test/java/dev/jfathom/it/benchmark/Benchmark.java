package dev.jfathom.it.benchmark;

import dev.jfathom.it.harness.AsyncProfiler;
import dev.jfathom.it.harness.Jdk;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Runs every measurement in each round, so that a change in the machine's load hits all alike. */
public final class Benchmark {
  static final String JFATHOM = "jfathom";
  static final String NO_ROOT = "jfathom without root";
  static final String ASYNC = "async-profiler";
  static final String JFR = "JFR";
  static final String TIMER = "a timer alone";
  static final String UNPROFILED = "no profiler";

  private enum Part {
    SAMPLE,
    FOOTPRINT,
    RATE,
    WALK,
    DUMP,
    CONVERT,
    WALL,
    ALLOC,
    DOTNET;

    Measurement create() {
      return switch (this) {
        case SAMPLE -> TimePerSample.ofProfilers();
        case DOTNET -> TimePerSample.ofRuntimes();
        case FOOTPRINT -> new Footprint();
        case RATE -> new HighRate();
        case WALK -> new WalkCost();
        case DUMP -> new DumpTime();
        case CONVERT -> new ConvertSpeed();
        case WALL -> new WallCost();
        case ALLOC -> new AllocationCost();
      };
    }
  }

  private Benchmark() {}

  /** The arguments are the number of rounds, and the parts to run if not all. */
  public static void main(String[] args) throws IOException, InterruptedException {
    int rounds = Integer.parseInt(args[0]);
    List<Part> named =
        Arrays.stream(args)
            .skip(1)
            .map(name -> Part.valueOf(name.toUpperCase(Locale.ROOT)))
            .toList();
    List<Measurement> parts =
        (named.isEmpty() ? List.of(Part.values()) : named).stream().map(Part::create).toList();
    AsyncProfiler.unpack();
    System.out.print(Profiler.Jfathom.command("--version").run().succeeded().stdout());
    System.out.printf(
        "Target: %s on %d CPUs. Medians (and ranges) of %d rounds.%n%n",
        Jdk.current(), Runtime.getRuntime().availableProcessors(), rounds);

    for (int round = 1; round <= rounds; round++) {
      System.err.println("round " + round + " of " + rounds);
      for (Measurement part : parts) {
        part.measure();
      }
    }
    parts.forEach(part -> System.out.println(part.table()));
  }
}
