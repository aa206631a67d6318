package dev.jfathom.formats.html;

import static dev.jfathom.core.frame.FrameKind.COMPILED;
import static dev.jfathom.core.frame.FrameKind.INTERPRETED;
import static dev.jfathom.core.frame.FrameKind.KERNEL;
import static dev.jfathom.core.frame.FrameKind.NATIVE;
import static dev.jfathom.formats.TestProfile.HOSTILE_AS_TEXT;
import static dev.jfathom.formats.TestProfile.inLibrary;
import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.TestProfile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

class ViewerTest {
  /**
   * <pre>
   * 0 | all                                                  |
   * 1 | main 90                                 | [guessed] 10|
   * 2 | parse 60               | write 30       | parse       |
   * 3 | parse 20 |             | deflate        |
   * 4                          | vfs            |
   * </pre>
   */
  private static final TestProfile PROFILE =
      new TestProfile()
          .add(10, java("main"), java(INTERPRETED, "parse", 7))
          .add(30, java("main"), java(COMPILED, "parse", 9))
          .add(20, java("main"), java(COMPILED, "parse", 9), java("parse"))
          .add(
              30,
              java("main"),
              java("write"),
              inLibrary(NATIVE, "libz.so", "deflate"),
              inLibrary(KERNEL, "", "vfs"))
          .add(10, Markers.GUESSED, java("parse"))
          .note("Inlined frames are approximate.");

  @AutoClose private static Browser browser;

  @TempDir Path folder;

  @BeforeAll
  static void startBrowser() {
    browser = new Browser();
  }

  @AfterEach
  void theConsoleIsQuiet() {
    assertThat(browser.console()).isEmpty();
  }

  @Test
  void describesTheRecordingAndEachBox() throws IOException {
    open(PROFILE, options().title("Nightly"));
    assertThat(browser.text("header"))
        .contains("Nightly", "HotSpot 21", "90.0% complete, 10.0% guessed", "are approximate");
    assertThat(browser.text("#legend"))
        .isEqualTo("Java compiled Java interpreted Native Kernel Marker, not code");
    assertThat(browser.hover(2, 0.3))
        .isEqualTo(
            "app/App.parse Total 60 samples, 60.0% Self 40 samples, 40.0%"
                + " Source App.java:9 (83.3%), :7 (16.7%)"
                + " Kind Java compiled (83.3%) Java interpreted (16.7%)");
    assertThat(browser.hover(3, 0.7)).startsWith("deflate ").contains("Library libz.so");
    assertThat(browser.hover(3, 0.4)).isEmpty();
    assertThat(
            List.of(
                browser.colourAt(1, 0.8),
                browser.colourAt(3, 0.8),
                browser.colourAt(4, 0.8),
                browser.colourAt(1, 0.98)))
        .doesNotHaveDuplicates();
  }

  @Test
  void zoomsByClickAndComesBack() throws IOException {
    open(PROFILE, options());
    browser.click(2, 0.7);
    assertThat(browser.text("#breadcrumbs")).isEqualTo("all › App.main › App.write");
    assertThat(browser.hover(3, 0.1))
        .startsWith("deflate Total 30 samples, 30.0%, 100% of the zoom");
    browser.find("#breadcrumbs button").click();
    assertThat(browser.hover(3, 0.1)).startsWith("app/App.parse");
    browser.find("#back").click();
    assertThat(browser.text("#breadcrumbs")).endsWith("› App.write");
    browser.find("#back").click();
    assertThat(browser.text("#breadcrumbs")).isEqualTo("all");
    assertThat(browser.find("#back").isEnabled()).isFalse();
  }

  @Test
  void searchCountsEachSampleOnce() throws IOException {
    open(PROFILE, options());
    Object plain = browser.colourAt(2, 0.5);
    browser.press("/", "app.app.PAR");
    assertThat(browser.text("#matched")).isEqualTo("70.0% matched");
    assertThat(browser.colourAt(2, 0.5)).isNotEqualTo(plain);
    browser.press(Keys.ENTER, Keys.ENTER);
    assertThat(browser.text("#tooltip")).startsWith("app/App.parse Total 10 samples");
    browser.press("(");
    assertThat(browser.text("#matched")).isEqualTo("0% matched");
    browser.press(Keys.ESCAPE);
    assertThat(browser.text("#matched")).isEmpty();
    assertThat(browser.colourAt(2, 0.5)).isEqualTo(plain);
  }

  @Test
  void worksByKeyboardAlone() throws IOException {
    open(PROFILE, options());
    browser.press(Keys.DOWN, Keys.DOWN, Keys.RIGHT, Keys.ENTER);
    assertThat(browser.text("#breadcrumbs")).endsWith("› App.write");
    browser.press(Keys.ESCAPE);
    assertThat(browser.text("#breadcrumbs")).isEqualTo("all");
    browser.press(Keys.BACK_SPACE, Keys.UP);
    assertThat(browser.text("#tooltip")).startsWith("app/App.main");
    browser.press("r", Keys.DOWN);
    assertThat(browser.text("#tooltip")).startsWith("app/App.parse");
  }

  @Test
  void bottomUpKeepsThreadsAndMarkersAtTheRoot() throws IOException {
    open(PROFILE, options().reverse(true).threads(true));
    assertThat(browser.hover(1, 0.5)).startsWith("[main tid=1]").endsWith("Thread");
    assertThat(browser.hover(2, 0.1)).startsWith("app/App.parse Total 60 samples, 60.0% Self 60");
    assertThat(browser.hover(3, 0.1)).startsWith("app/App.main Total 40 samples, 40.0% Self 0");
    assertThat(browser.hover(2, 0.7)).startsWith("vfs_[k]");
    assertThat(browser.hover(2, 0.95)).startsWith("[guessed]");
    browser.find("#top-down").click();
    assertThat(browser.hover(2, 0.1)).startsWith("app/App.main");
  }

  @Test
  void honoursFiltersWidthAndTotal() throws IOException {
    open(PROFILE, options().exclude(List.of("[guessed]")).minWidth(50).total(true));
    assertThat(browser.text("header")).contains("10 samples left out");
    assertThat(browser.hover(2, 0.1)).contains("Total 600,000,000 ns, 66.7%");
    assertThat(browser.hover(2, 0.9)).isEmpty();
  }

  @Test
  void followsTheWindowAndTheTheme() throws IOException {
    open(PROFILE, options());
    Object light = browser.colourAt(1, 0.8);
    browser.emulate(360, 2, "dark");
    assertThat(browser.colourAt(1, 0.8)).isNotEqualTo(light);
    assertThat(browser.evaluate("return document.querySelector('canvas').width"))
        .isEqualTo(2L * browser.find("canvas").getRect().width);
    assertThat(browser.evaluate("return document.documentElement.scrollWidth")).isEqualTo(360L);
    assertThat(browser.hover(2, 0.7)).startsWith("app/App.write");
  }

  @Test
  void scrollsToTheEndOfTheDeepestStack() throws IOException {
    open(TestProfile.deepest(), options());
    browser.press(Keys.END);
    assertThat(browser.text("#tooltip")).startsWith("app/App.leaf");
    browser.press(Keys.ENTER);
    assertThat(browser.text("#breadcrumbs")).startsWith("all › … ›").endsWith("› App.leaf");
    browser.press("r", Keys.END);
    assertThat(browser.text("#tooltip")).startsWith("app/App.recurse");
  }

  @Test
  void hostileNamesStayText() throws IOException {
    open(TestProfile.hostile(), options().threads(true));
    assertThat(browser.text("h1")).isEqualTo(HOSTILE_AS_TEXT);
    assertThat(browser.text("#notes")).isEqualTo(HOSTILE_AS_TEXT);
    browser.click(2, 0.5);
    assertThat(browser.hover(2, 0.5))
        .startsWith(HOSTILE_AS_TEXT)
        .contains("Library " + HOSTILE_AS_TEXT, "Source " + HOSTILE_AS_TEXT);
    assertThat(browser.text("#breadcrumbs")).endsWith(" tid=1] › " + HOSTILE_AS_TEXT);
    assertThat(browser.evaluate("return document.images.length")).isEqualTo(0L);
  }

  @Test
  void anEmptyProfileSaysWhy() throws IOException {
    open(new TestProfile().cpuMillis(0), options());
    assertThat(browser.text("body")).contains("the target was idle", "no samples to show");
  }

  @Test
  void thePagesPolicyForbidsEvenLocalRequests() throws IOException {
    open(PROFILE, options());
    assertThat(browser.evaluate("return fetch('data:,x').then(() => 'loaded', () => 'refused')"))
        .isEqualTo("refused");
    assertThat(browser.console()).anyMatch(line -> line.contains("Content Security Policy"));
  }

  private void open(TestProfile profile, ViewOptions.Builder options) throws IOException {
    browser.open(Files.writeString(folder.resolve("page.html"), profile.write("html", options)));
  }
}
