package dev.jfathom.formats.html;

import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ViewOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.openqa.selenium.Keys;

/** Times the viewer on a large profile, by Chromium's clock, from an input to the next picture. */
public final class ViewerBenchmark {
  private static final LargeProfile SIZE = new LargeProfile(1_000_000, 100_000, 20_000, 50);
  private static final int ROUNDS = 5;

  /** A task that is posted from requestAnimationFrame runs after that frame has been painted. */
  private static final String STOPWATCH =
      """
      window.painted = () =>
        new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
      for (const input of ["pointerup", "keydown"]) {
        addEventListener(input, ({ timeStamp }) => {
          window.began = timeStamp;
        }, true);
      }
      for (const input of ["click", "keydown", "input"]) {
        addEventListener(input, () => {
          window.took = painted().then(now => now - began);
        }, true);
      }
      """;

  private final Map<String, List<Double>> millis = new LinkedHashMap<>();
  private final Browser browser;

  private ViewerBenchmark(Browser browser) {
    this.browser = browser;
  }

  public static void main(String[] arguments) throws IOException {
    Path page = Files.createTempFile("jfathom-viewer", ".html");
    try (Browser browser = new Browser()) {
      write(SIZE.make().build(), page);
      ViewerBenchmark benchmark = new ViewerBenchmark(browser);
      for (int round = 0; round < ROUNDS; round++) {
        benchmark.round(page);
      }
      benchmark.print();
    } finally {
      Files.delete(page);
    }
  }

  private static void write(Profile profile, Path page) throws IOException {
    long start = System.nanoTime();
    try (OutputStream out = Files.newOutputStream(page)) {
      new HtmlWriter().write(profile, ViewOptions.DEFAULT, out);
    }
    System.out.printf(
        Locale.ROOT,
        "%,d samples, %,d distinct stacks, %,d tree nodes: a page of %.1f MB, written in %.1f"
            + " s%n%n",
        SIZE.samples(),
        SIZE.stacks(),
        profile.stacks().size(),
        Files.size(page) / 1e6,
        (System.nanoTime() - start) / 1e9);
  }

  private void round(Path page) {
    browser.open(page, "");
    record("Open", browser.evaluate(STOPWATCH + "return painted()"));
    time("Zoom in", () -> browser.click(15, 0.1));
    time("Zoom out", () -> browser.press(Keys.ESCAPE));
    time("Bottom-up", () -> browser.click("[value=bottom-up]"));
    time("Zoom in, bottom-up", () -> browser.click(1, 0.01));
    browser.click("[value=top-down]");
    time("Pick a time range", () -> browser.drag(0.1, 0.9));
    time("Hide inlined frames", () -> browser.click("#frames [value=inlined]"));
    browser.press("/", "service");
    time("A key of a search", () -> browser.press("1"));
    browser.press(Keys.ESCAPE);
    time("Methods", () -> browser.click("#views [value=methods]"));
    time("A method's details", () -> browser.click("#methods tbody tr"));
  }

  private void time(String step, Runnable input) {
    Object before = browser.evaluate("return painted().then(() => location.hash)");
    input.run();
    record(step, browser.evaluate("return took"));
    if (before.equals(browser.evaluate("return location.hash"))) {
      throw new AssertionError(step + " changed nothing");
    }
  }

  private void record(String step, Object taken) {
    millis.computeIfAbsent(step, _ -> new ArrayList<>()).add(((Number) taken).doubleValue());
  }

  private void print() {
    System.out.println("| Step | Median ms | Least | Greatest |\n| --- | --- | --- | --- |");
    millis.forEach((step, times) -> {
      times.sort(null);
      System.out.printf(
          Locale.ROOT,
          "| %s | %.0f | %.0f | %.0f |%n",
          step,
          times.get(times.size() / 2),
          times.getFirst(),
          times.getLast());
    });
  }
}
