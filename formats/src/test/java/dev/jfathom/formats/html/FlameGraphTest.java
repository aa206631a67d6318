package dev.jfathom.formats.html;

import static dev.jfathom.core.frame.FrameKind.COMPILED;
import static dev.jfathom.core.frame.FrameKind.INLINED;
import static dev.jfathom.core.frame.FrameKind.INTERPRETED;
import static dev.jfathom.core.frame.FrameKind.KERNEL;
import static dev.jfathom.core.frame.FrameKind.NATIVE;
import static dev.jfathom.formats.TestProfile.inLibrary;
import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.profile.Markers;
import dev.jfathom.formats.TestProfile;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class FlameGraphTest extends PageTest {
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
          .add(10, Markers.GUESSED, java("parse"));

  @Test
  void theLegendNamesAnotherRuntime() throws IOException {
    open(
        new TestProfile()
            .add(1, TestProfile.toy(INTERPRETED, "main", 3), TestProfile.toy(COMPILED, "add", 9)),
        options());
    assertThat(browser.texts("#legend li")).containsExactly("Toy compiled", "Toy interpreted");
    assertThat(browser.hover(2, 0.5)).contains("Cart->add", "cart.toy:9");
  }

  @Test
  void describesAndColoursEachBox() throws IOException {
    open(PROFILE, options().title("Nightly"));
    assertThat(browser.text("header")).contains("Nightly", "HotSpot 21", "90.0% complete");
    assertThat(browser.texts("#legend li"))
        .containsExactly(
            "Java compiled", "Java interpreted", "Native", "Kernel", "Marker, not code");
    assertThat(browser.hover(2, 0.3))
        .isEqualTo(
            "app/App.parse Total 60.0% · 600 ms cpu · 60 samples"
                + " Self 40.0% · 400 ms cpu · 40 samples"
                + " Source App.java:9 (83.3%), :7 (16.7%)"
                + " Kind Java compiled 83.3% Java interpreted 16.7%");
    assertThat(browser.hover(3, 0.7)).startsWith("deflate ").contains("Library libz.so");
    assertThat(browser.hover(3, 0.4)).isEmpty();
    Object light = browser.colourAt(1, 0.8);
    assertThat(
            List.of(
                light,
                browser.colourAt(3, 0.8),
                browser.colourAt(4, 0.8),
                browser.colourAt(1, 0.98)))
        .doesNotHaveDuplicates();

    browser.emulate(360, 2, "dark");
    assertThat(browser.colourAt(1, 0.8)).isNotEqualTo(light);
    assertThat(browser.evaluate("return document.querySelector('canvas').width"))
        .isEqualTo(2L * browser.find("canvas").getRect().width);
    assertThat(browser.evaluate("return document.documentElement.scrollWidth")).isEqualTo(360L);
    assertThat(browser.hover(2, 0.7)).startsWith("app/App.write");
  }

  @Test
  void zoomsByClickAndKeepsItsStateInTheAddress() throws IOException {
    open(PROFILE, options());
    browser.click(2, 0.7);
    assertThat(browser.text("#breadcrumbs")).isEqualTo("all › App.main › App.write");
    assertThat(browser.hover(3, 0.1)).startsWith("deflate Total 30.0%").contains("zoom 100%");
    browser.click("#breadcrumbs button");
    assertThat(browser.hover(3, 0.1)).startsWith("app/App.parse");
    browser.back();
    assertThat(browser.text("#breadcrumbs")).endsWith("› App.write");
    browser.forward();
    assertThat(browser.text("#breadcrumbs")).isEqualTo("all");

    browser.click("[value=bottom-up]");
    browser.click(2, 0.7);
    browser.press("/", "main");
    browser.reload();
    assertThat(browser.text("#breadcrumbs")).isEqualTo("all › vfs_[k] › deflate");
    assertThat(browser.text("#matched")).isEqualTo("90.0% matched");
    browser.back();
    assertThat(browser.text("#matched")).as("the typing was one step").isEmpty();
  }

  @Test
  void searchCountsEachSampleOnce() throws IOException {
    open(PROFILE, options());
    Object plain = browser.colourAt(2, 0.5);
    browser.press("/", "app.app.PAR");
    assertThat(browser.text("#matched")).isEqualTo("70.0% matched");
    assertThat(browser.colourAt(2, 0.5)).isNotEqualTo(plain);
    browser.press(Keys.ENTER, Keys.ENTER);
    assertThat(browser.text("#tooltip")).startsWith("app/App.parse Total 10.0%");
    browser.press("(");
    assertThat(browser.text("#matched")).isEqualTo("0% matched");
    browser.press("|vfs");
    assertThat(browser.text("#matched")).isEqualTo("30.0% matched");
    browser.press(Keys.ESCAPE);
    assertThat(browser.text("#matched")).isEmpty();
    assertThat(browser.colourAt(2, 0.5)).isEqualTo(plain);
  }

  @Test
  void worksByKeyboardAlone() throws IOException {
    open(PROFILE, options());
    browser.press(Keys.BACK_SPACE, Keys.DOWN, Keys.DOWN, Keys.RIGHT, Keys.ENTER);
    assertThat(browser.text("#breadcrumbs")).endsWith("› App.write");
    browser.press(Keys.ESCAPE);
    assertThat(browser.text("#breadcrumbs")).isEqualTo("all");
    browser.travel(() -> browser.press(Keys.BACK_SPACE));
    browser.press(Keys.UP);
    assertThat(browser.text("#tooltip")).startsWith("app/App.main");
    browser.press("r", Keys.DOWN, "d");
    assertThat(browser.text("#details h2")).isEqualTo("App.parse");
    browser.press("2", Keys.DOWN, Keys.DOWN, Keys.ENTER);
    assertThat(browser.text("#details h2")).isEqualTo("vfs_[k]");
    assertThat(browser.text("#tooltip")).isEmpty();
  }

  @Test
  void bottomUpKeepsThreadsAndMarkersAtTheRoot() throws IOException {
    open(PROFILE, options().reverse(true).threads(true));
    assertThat(browser.hover(1, 0.5)).startsWith("[main tid=1]").endsWith("Thread");
    assertThat(browser.hover(2, 0.1)).startsWith("app/App.parse Total 60.0%").contains("Self 60");
    assertThat(browser.hover(3, 0.1)).startsWith("app/App.main Total 40.0%").contains("Self 0%");
    assertThat(browser.hover(2, 0.95)).startsWith("[guessed]");
    browser.click("#frames [value=thread]");
    assertThat(browser.hover(1, 0.7)).startsWith("vfs_[k]");
  }

  @Test
  void hiddenFramesGiveTheirSamplesToTheirCallers() throws IOException {
    var read = inLibrary(NATIVE, "libc.so", "read");
    var vfs = inLibrary(KERNEL, "", "vfs");
    open(
        new TestProfile()
            .add(50, java("main"), java(INLINED, "small", 1), java("load"), read, vfs)
            .add(30, java("main"), java("load"))
            .add(20, read, vfs),
        options());
    browser.click("#frames [value=inlined]");
    assertThat(browser.hover(2, 0.1)).startsWith("app/App.load Total 80.0%").contains("Self 30");
    browser.click("#frames [value=native]");
    assertThat(browser.hover(3, 0.1)).startsWith("vfs_[k] Total 50.0%");
    browser.click("#frames [value=kernel]");
    assertThat(browser.hover(2, 0.1)).contains("Self 80.0%");
    assertThat(browser.hover(1, 0.9)).startsWith("[hidden frames] Total 20.0%");
  }

  @Test
  void foldsDirectOrAllRecursion() throws IOException {
    open(
        new TestProfile().add(1, java("a"), java("a"), java("b"), java("a"), java("leaf")),
        options());
    browser.press(Keys.END, Keys.ENTER);
    assertThat(browser.hover(5, 0.5)).startsWith("app/App.leaf");
    browser.click("option[value=direct]");
    assertThat(browser.hover(4, 0.5)).startsWith("app/App.leaf");
    browser.click("option[value=all]");
    assertThat(browser.text("#breadcrumbs")).isEqualTo("all › App.a › App.leaf");
  }

  @Test
  void honoursFiltersAndMinimumWidth() throws IOException {
    open(PROFILE, options().exclude(List.of("[guessed]")).minWidth(50));
    assertThat(browser.hover(2, 0.1)).contains("Total 66.7%");
    assertThat(browser.hover(2, 0.9)).isEmpty();
    browser.click("#verdict");
    assertThat(browser.text("#quality")).contains("10 samples left out");
  }

  @Test
  void scrollsToTheEndOfTheDeepestStack() throws IOException {
    open(TestProfile.deepest(), options());
    browser.scrollToEnd();
    assertThat(browser.hover(Browser.LAST_ROW, 0.5)).startsWith("app/App.leaf");
    browser.press(Keys.HOME, Keys.END, Keys.ENTER);
    assertThat(browser.text("#breadcrumbs")).startsWith("all › … ›").endsWith("› App.leaf");
    assertThat((String) browser.evaluate("return location.hash")).hasSizeLessThan(20);
    browser.press("r", Keys.END);
    assertThat(browser.text("#tooltip")).startsWith("app/App.recurse");
  }

  @Test
  void allowsForNonsenseInTheAddressAndForbidsEvenLocalRequests() throws IOException {
    open(
        PROFILE,
        options(),
        "view=x&event=x&zoom=99999-x&method=x&range=9-1&axis=-&sort=x&hide=x&fold=x&without=x");
    assertThat(browser.hover(2, 0.3)).startsWith("app/App.parse Total 60.0%");
    assertThat(browser.console()).isEmpty();
    assertThat(browser.evaluate("return fetch('data:,x').then(() => 'loaded', () => 'refused')"))
        .isEqualTo("refused");
    assertThat(browser.console()).anyMatch(line -> line.contains("Content Security Policy"));
  }
}
