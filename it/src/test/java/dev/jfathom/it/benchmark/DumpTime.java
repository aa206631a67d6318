package dev.jfathom.it.benchmark;

import static dev.jfathom.it.benchmark.Benchmark.JFATHOM;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The time of a whole command that dumps Waits, beside jhsdb's. */
final class DumpTime implements Measurement {
  private static final String JHSDB = "jhsdb jstack";
  private static final String MIXED = "jhsdb jstack --mixed";
  private static final int MANY_THREADS = 2000;
  private static final Pattern SUSPENSION =
      Pattern.compile("longest suspension .* took ([\\d.]+) ms");

  private final Table table = new Table("A dump of Waits", JFATHOM, JHSDB, MIXED);

  @Override
  public Table table() {
    return table;
  }

  @Override
  public void measure() {
    for (int idle : List.of(0, MANY_THREADS)) {
      String row = "with " + idle + " idle threads, ms";
      try (Running target = Workload.start(Jdk.current(), List.of(), "Waits", 0, idle)) {
        Matcher suspension =
            SUSPENSION.matcher(
                time(row, JFATHOM, Profiler.Jfathom.command("dump", target.pid()), idle));
        if (suspension.find()) {
          table.add(
              "longest suspension, µs", JFATHOM, 1000 * Double.parseDouble(suspension.group(1)));
        }
        List<Object> jhsdb =
            List.of(Jdk.current().home().resolve("bin/jhsdb"), "jstack", "--pid", target.pid());
        time(row, JHSDB, Command.of(jhsdb), idle);
        // With many threads, jhsdb --mixed takes minutes.
        if (idle == 0) {
          time(row, MIXED, Command.of(jhsdb, "--mixed"), idle);
        }
      }
    }
  }

  private String time(String row, String column, Command dump, int idle) {
    long start = System.nanoTime();
    String text = dump.run().succeeded().stdout();
    table.add(row, column, (System.nanoTime() - start) / 1e6);
    if (text.split("Waits.idle\\(", -1).length - 1 != idle) {
      throw new AssertionError(column + " did not show every idle thread");
    }
    return text;
  }
}
