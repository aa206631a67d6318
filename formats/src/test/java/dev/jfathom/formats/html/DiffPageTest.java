package dev.jfathom.formats.html;

import static dev.jfathom.formats.TestProfile.HOSTILE_AS_TEXT;
import static dev.jfathom.formats.TestProfile.java;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.diff.Diff;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.DiffWriter;
import dev.jfathom.formats.TestProfile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DiffPageTest extends PageTest {
  private static final TestProfile BEFORE =
      new TestProfile()
          .add(600, java("main"), java("parse"))
          .add(200, java("main"), java("render"))
          .add(100, java("main"), java("steady"))
          .add(100, java("main"), java("gone"));

  @Test
  void coloursAndRanksWhatChangedInTime() throws IOException {
    compare(
        BEFORE,
        new TestProfile()
            .add(200, java("main"), java("parse"))
            .add(990, java("main"), java("render"))
            .add(110, java("main"), java("steady")));
    assertThat(browser.text("#subject"))
        .startsWith("3 methods changed")
        .contains("time per second: 4 s → 5.2 s, +30.0%, within noise");
    assertThat(browser.hover(2, 0.7))
        .contains("parse Total 2.4 s → 800 ms (60.0% → 15.4%) · shrank, −40.0%");
    assertThat(browser.hover(2, 0.92))
        .contains("steady Total 400 ms → 440 ms (10.0% → 8.5%) · within noise");
    assertThat(browser.hover(2, 0.98)).contains("gone Total 400 ms → 0 (10.0% → 0%) · vanished");
    assertThat(redOverBlue(0.7)).isLessThan(-50);
    assertThat(redOverBlue(0.4)).isGreaterThan(50);
    assertThat(browser.colourAt(2, 0.92)).isEqualTo(browser.colourAt(1, 0.92));
    browser.click("#width [value=after]");
    assertThat(browser.hover(2, 0.98)).startsWith("app/App.steady");

    browser.click("#views [value=methods]");
    assertThat(browser.texts("#methods tbody tr"))
        .containsExactly(
            "800 ms → 3.96 s (20.0% → 76.2%) +79.0% ".repeat(2) + "App.render app",
            "2.4 s → 800 ms (60.0% → 15.4%) −40.0% ".repeat(2) + "App.parse app",
            "400 ms → 0 (10.0% → 0%) vanished −10.0% ".repeat(2) + "App.gone app");
    browser.click("#methods tbody tr:last-child");
    assertThat(browser.text("#matched")).isEqualTo("10.0% → 0% matched");
    assertThat(browser.hover(2, 0.98)).startsWith("app/App.gone");
    browser.click("#verdict");
    assertThat(browser.text("#quality"))
        .containsSubsequence("Before", "FRAMES Exact", "Samples 1,000", "After", "Samples 1,300");
  }

  @Test
  void saysThatNothingChangedAndKeepsNamesAsText() throws IOException {
    compare(TestProfile.hostile(), TestProfile.hostile());
    assertThat(browser.text("h1")).isEqualTo(HOSTILE_AS_TEXT);
    assertThat(browser.hover(1, 0.5)).startsWith(HOSTILE_AS_TEXT);
    browser.press("2");
    assertThat(browser.text("#methods")).contains("No method changed by more than noise");
  }

  private void compare(TestProfile before, TestProfile after) throws IOException {
    Path page = folder.resolve("diff.html");
    Diff diff = Diff.of(before.build(), after.build(), ViewOptions.DEFAULT);
    try (OutputStream out = Files.newOutputStream(page)) {
      DiffWriter.of(page.toString(), null).write(diff, ViewOptions.DEFAULT, out);
    }
    browser.open(page, "");
  }

  private int redOverBlue(double across) {
    String[] channels = browser.colourAt(2, across).toString().split(",", -1);
    return Integer.parseInt(channels[0]) - Integer.parseInt(channels[2]);
  }
}
