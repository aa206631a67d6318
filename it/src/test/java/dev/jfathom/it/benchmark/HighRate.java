package dev.jfathom.it.benchmark;

import static dev.jfathom.it.benchmark.Benchmark.JFATHOM;

import dev.jfathom.it.harness.Running;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether jfathom keeps up with CompileLoop at the shortest interval. */
final class HighRate implements Measurement {
  private static final Duration INTERVAL = Duration.ofNanos(100_000);
  private static final Duration WINDOW = Duration.ofSeconds(8);
  private static final Pattern LOST = Pattern.compile("(none|[\\d,]+) lost");

  private final Table table = new Table("CompileLoop every 100 µs", JFATHOM);

  @Override
  public Table table() {
    return table;
  }

  @Override
  public void measure() throws InterruptedException {
    try (Running target = Footprint.startCompileLoop();
        var jfathom = new Profiler.Jfathom(target.pid(), INTERVAL)) {
      double cores = Footprint.coresUsed(jfathom.process(), WINDOW);
      table.add("samples a second", JFATHOM, (double) jfathom.stop() / WINDOW.toSeconds());
      Matcher lost = LOST.matcher(jfathom.process().stderr());
      if (!lost.find()) {
        throw new AssertionError("the summary does not say what was lost");
      }
      String count = lost.group(1).replace("none", "0").replace(",", "");
      table.add("samples lost", JFATHOM, Double.parseDouble(count));
      table.add("own CPU, % of a core", JFATHOM, 100 * cores);
    }
  }
}
