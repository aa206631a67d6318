package dev.jfathom.formats.html;

import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.formats.TestProfile;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class QualityPanelTest extends PageTest {
  @Test
  void saysHowFarTheProfileCanBeTrusted() throws IOException {
    StopReason reason = StopReason.UNKNOWN_CODE;
    open(
        new TestProfile()
            .add(72, java("main"))
            .add(2, Markers.GUESSED, java("main"))
            .add(6, Markers.incomplete(reason), java("main"))
            .add(20, Markers.UNSAMPLED, Frame.marker("[short threads]"))
            .lost(20)
            .finding(
                Finding.of(
                    new Detail.ApproximateInlining(
                        "Inlined leaf frames and their lines are approximate, as stored files"
                            + " say."))),
        options());
    assertThat(browser.text("#verdict"))
        .isEqualTo("80 samples · 90.0% complete · 20.0% unsampled · some lost · 1 note");
    browser.click("#verdict");
    assertThat(browser.text("#quality"))
        .contains(
            "JVM HotSpot 21",
            "Duration 2.5 s",
            "Engine perf Event cpu Interval 10 ms Samples 80 Lost 20 (20.0%)",
            "Root found by scanning 2 2.5%",
            "Incomplete: " + reason.description() + " 6 7.5%",
            "80.0% accounted for",
            "[unsampled] 200 ms",
            "INLINED FRAMES Approximate");
  }

  @Test
  void claimsNothingThatCollapsedTextDoesNotTell() throws IOException {
    open(new TestProfile().onlyStacks().add(3, java("main")), options());
    assertThat(browser.text("header")).isEqualTo("Demo 3 samples");
    assertThat(browser.texts("#timeline")).isEmpty();
    assertThat(browser.hover(1, 0.5)).contains("Total 100% · 3 samples Self");
    browser.click("#verdict");
    assertThat(browser.text("#quality"))
        .contains("STACKS Unknown", "FRAMES Unknown", "JVM Unknown", "Lost Unknown")
        .doesNotContain("1970", "Interval");
  }

  @Test
  void anEmptyProfileSaysWhy() throws IOException {
    open(new TestProfile().cpuMillis(0), options());
    assertThat(browser.text("#quality")).contains("the target was idle");
    browser.press("1", Keys.DOWN);
    assertThat(browser.text("main")).contains("no samples to show");
    browser.press("2");
    assertThat(browser.text("main")).contains("no samples to show");
  }
}
