package dev.jfathom.it.benchmark;

import dev.jfathom.it.harness.Running;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether jfathom keeps up with CompileLoop at about 10,000 samples a second, and beyond. */
final class HighRate implements Measurement {
  /** CompileLoop and its compilers keep about one and a half cores busy. */
  private static final List<Integer> INTERVAL_MICROS = List.of(140, 100);

  private static final Duration WARM_UP = Duration.ofSeconds(30);
  private static final Duration WINDOW = Duration.ofSeconds(10);
  private static final Pattern COUNTS = Pattern.compile("Samples +([\\d,]+).* (none|[\\d,]+) lost");

  private final Table table = new Table("CompileLoop at a high rate", "140 µs", "100 µs");

  @Override
  public Table table() {
    return table;
  }

  @Override
  public void measure() throws IOException, InterruptedException {
    for (int micros : INTERVAL_MICROS) {
      measure(micros + " µs", Duration.ofNanos(1000L * micros));
    }
  }

  /** Writes JFR, since the other formats keep every distinct stack in memory. */
  private void measure(String column, Duration interval) throws IOException, InterruptedException {
    try (Running target = Footprint.startCompileLoop(List.of());
        var jfathom = new Profiler.Jfathom(target.pid(), interval, "-o", "jfr")) {
      String first = " in the first " + WARM_UP.toSeconds() + " s";
      double early = Footprint.coresUsed(jfathom.process(), WARM_UP);
      table.add("own CPU" + first + ", % of a core", column, 100 * early);
      table.add("own peak memory with rings" + first + ", MB", column, jfathom.takePeakMegabytes());
      double late = Footprint.coresUsed(jfathom.process(), WINDOW);
      table.add("own CPU after that, % of a core", column, 100 * late);
      table.add("own peak memory with rings after that, MB", column, jfathom.takePeakMegabytes());
      jfathom.finish();
      Matcher counts = COUNTS.matcher(jfathom.process().stderr());
      if (!counts.find()) {
        throw new AssertionError("the summary does not say what was lost");
      }
      double seconds = (double) WARM_UP.plus(WINDOW).toSeconds();
      table.add("samples a second", column, number(counts.group(1)) / seconds);
      table.add("samples lost", column, number(counts.group(2)));
    }
  }

  private static double number(String count) {
    return Double.parseDouble(count.replace("none", "0").replace(",", ""));
  }
}
