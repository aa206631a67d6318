package dev.jfathom.it.benchmark;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import java.util.List;

/** Allocates' shares and total on each long-term JDK, under each collector that it has. */
final class AllocationShares {
  private static final List<String> SITES = List.of("small", "middling", "large");
  private static final String TOTAL = "% of the JVM's count";
  private static final List<Integer> LONG_TERM = List.of(8, 11, 17, 21, 25);
  private static final int FIRST_WITH_ZGC = 11;

  private AllocationShares() {}

  /** Measures this alone, for so many seconds each. */
  public static void main(String[] args) {
    System.out.println(measure(Double.parseDouble(args[0])));
  }

  static Table measure(double seconds) {
    Table table =
        new Table("Allocates (60, 30, 10)", SITES.get(0), SITES.get(1), SITES.get(2), TOTAL);
    for (Jdk jdk : Jdk.all().stream().filter(j -> LONG_TERM.contains(j.release())).toList()) {
      for (String collector : List.of("G1", "Parallel", "Z")) {
        if (jdk.release() >= FIRST_WITH_ZGC || !collector.equals("Z")) {
          measure(table, jdk, collector + "GC", seconds);
        }
      }
    }
    return table;
  }

  private static void measure(Table table, Jdk jdk, String collector, double seconds) {
    String row = jdk + ", " + collector;
    String flags = "-XX:+UnlockExperimentalVMOptions -XX:+Use" + collector;
    try (Running target = AllocationRun.start(jdk, flags, 0)) {
      AllocationRun run = AllocationRun.profiled(target, seconds);
      Collapsed bytes = Profiler.written();
      SITES.forEach(site -> table.add(row, site, 100 * bytes.shareUnder("Allocates." + site)));
      table.add(row, TOTAL, 100 * (bytes.total() / run.bytes()));
    }
  }
}
