package dev.jfathom.it.benchmark;

import dev.jfathom.it.harness.Running;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether jfathom keeps up with CompileLoop at about 10,000 samples a second, and beyond. */
final class HighRate implements Measurement {
  /** CompileLoop and its compilers keep about one and a half cores busy. */
  private static final List<Integer> INTERVAL_MICROS = List.of(140, 100);

  private static final Duration WINDOW = Duration.ofSeconds(8);
  private static final Pattern LOST = Pattern.compile("(none|[\\d,]+) lost");

  private final Table table = new Table("CompileLoop at a high rate", "140 µs", "100 µs");

  @Override
  public Table table() {
    return table;
  }

  @Override
  public void measure() throws InterruptedException {
    for (int micros : INTERVAL_MICROS) {
      measure(micros + " µs", Duration.ofNanos(1000L * micros));
    }
  }

  private void measure(String column, Duration interval) throws InterruptedException {
    try (Running target = Footprint.startCompileLoop(List.of());
        var jfathom = new Profiler.Jfathom(target.pid(), interval)) {
      double cores = Footprint.coresUsed(jfathom.process(), WINDOW);
      table.add("samples a second", column, (double) jfathom.stop() / WINDOW.toSeconds());
      Matcher lost = LOST.matcher(jfathom.process().stderr());
      if (!lost.find()) {
        throw new AssertionError("the summary does not say what was lost");
      }
      String count = lost.group(1).replace("none", "0").replace(",", "");
      table.add("samples lost", column, Double.parseDouble(count));
      table.add("own CPU, % of a core", column, 100 * cores);
      table.add("own peak resident memory with rings, MB", column, jfathom.peakMegabytes());
    }
  }
}
