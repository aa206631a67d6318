package dev.jfathom.formats.html;

import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.formats.TestProfile;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The recordings last 2.5 s. */
class TimelineTest extends PageTest {
  private static final TestProfile PHASES =
      new TestProfile()
          .atMillis(100)
          .add(40, java("early"))
          .atMillis(2000)
          .add(20, java("late"))
          .thread("worker")
          .add(15, java("help"))
          .add(15, Markers.GUESSED, java("help"))
          .atMillis(0)
          .add(10, Markers.UNSAMPLED, Frame.marker("[short threads]"));

  private static final String LANES = "#lane-list label";

  @Test
  void aRangeAndThreadsFilterEveryView() throws IOException {
    open(PHASES, options());
    assertThat(browser.texts(LANES)).containsExactly("All threads", "main 60.0%", "worker 40.0%");
    browser.drag(0.95, 0.5);
    assertThat(browser.text("#picked")).startsWith("50.0% picked");
    assertThat(browser.hover(1, 0.1)).startsWith("app/App.late Total 40.0%");
    browser.click("[title^=worker]");
    assertThat(browser.hover(1, 0.9)).startsWith("app/App.help Total 50.0%");
    browser.press("2");
    assertThat(browser.texts("#methods tbody .name")).containsExactly("App.help app", "[guessed]");
    browser.press("3");
    assertThat(browser.texts("#quality tr")).contains("Complete 75 83.3% 50.0%");

    browser.click("#magnify");
    assertThat(browser.texts("#axis span")).contains("2 s").doesNotContain("1 s");
    browser.click("#clear");
    assertThat(browser.text("#picked")).isEqualTo("2 threads · 1 s cpu · 100 samples");
    browser.find("#to").sendKeys("0.5", Keys.ENTER);
    assertThat(browser.text("#picked")).as("[unsampled] has no time").startsWith("40.0% picked");
    browser.drag(0.3, 0.4);
    browser.click("#views [value=graph]");
    assertThat(browser.text("#no-boxes")).isEqualTo("There are no samples in the selection.");
    browser.back();
    browser.back();
    assertThat(browser.text("#picked")).startsWith("40.0% picked");
  }

  @Test
  void aWallRowSpansItsTimeAndHasAState() throws IOException {
    open(
        new TestProfile()
            .event(TestProfile.WALL)
            .add(10, java("work"))
            .state(ThreadState.PARKED)
            .atMillis(500)
            .add(40, java("await")),
        options(),
        "range=250-1250&search=work");
    assertThat(browser.hover(1, 0.1)).contains("await Total 75.0% · 750 ms wall · 15 samples");
    assertThat(colourOfLaneAt(0.1)).isEqualTo("var(--match-strong)");
    assertThat(colourOfLaneAt(0.9)).isEqualTo("var(--state-parked)");
    assertThat(browser.texts("#states label")).containsExactly("Running", "Parked");
    browser.click("#states [value=parked]");
    assertThat(browser.hover(1, 0.1)).contains("work Total 100% · 250 ms wall · 5 samples");
    assertThat(colourOfLaneAt(0.9)).isEqualTo("");
  }

  @Test
  void aWaitForALockSpansItsTimeAndAnUnsampledOneHasNone() throws IOException {
    open(
        new TestProfile()
            .event(TestProfile.LOCK.withInterval(50_000_000))
            .state(ThreadState.BLOCKED)
            .atMillis(1000)
            .add(30, java("enter"))
            .state(ThreadState.SLEEPING)
            .add(10, Markers.UNSAMPLED, Frame.marker("late")),
        options(),
        "range=0-1500");
    assertThat(browser.text("#verdict")).contains("25.0% unsampled");
    assertThat(browser.hover(1, 0.1)).contains("enter Total 100% · 500 ms lock · 10 samples");
    assertThat(colourOfLaneAt(0.1)).isEqualTo("");
    assertThat(colourOfLaneAt(0.9)).isEqualTo("var(--state-blocked)");
  }

  @Test
  void eachEventIsShownByWeightInItsUnit() throws IOException {
    open(TestProfile.everyEvent(), options());
    assertThat(browser.text("#events")).isEqualTo("cpu wall lock alloc page-faults");
    browser.click("#events [value=alloc]");
    assertThat(browser.hover(2, 0.1))
        .startsWith("byte[] Total 80.0% · 8 MiB alloc · 1 sample Error ±41.7 points");
    assertThat(browser.texts("#legend li"))
        .containsExactly("Java compiled", "Class of the object", "Class, outside a TLAB");
    browser.click("#frames [value=class]");
    assertThat(browser.hover(1, 0.1)).contains("Self 80.0%");
    browser.press("e");
    assertThat(browser.hover(1, 0.1)).contains("400 page-faults · 4 samples");
    browser.click("#events [value=lock]");
    assertThat(browser.hover(1, 0.1)).contains("7 ms lock · 2 samples");
  }

  @Test
  void manyThreadsAndMethodsAreListedInPartAndFoundByName() throws IOException {
    TestProfile profile = new TestProfile();
    for (int thread = 0; thread < 250; thread++) {
      profile.thread((thread < 225 ? "http-" : "batch-") + thread).add(1, java("task" + thread));
    }
    open(profile, options(), "view=methods");
    assertThat(browser.text("#lane-list")).contains("150 quieter threads not listed");
    assertThat(browser.texts("#methods tbody tr")).hasSize(200);
    browser.click("#methods .more");
    assertThat(browser.texts("#methods tbody tr")).hasSize(250);
    browser.find("#lane-search").sendKeys("batch", Keys.ENTER);
    assertThat(browser.text("#picked")).startsWith("10.0% picked · 25 threads");
  }

  /** In the first thread's lane, at half of its height. */
  private Object colourOfLaneAt(double across) {
    return browser.evaluate(
        """
        const { x, y, width, height } = document.querySelectorAll("svg")[1].getBoundingClientRect();
        const parts = document.elementsFromPoint(x + width * %s, y + height / 2);
        return parts.find(part => part.matches("path"))?.style.fill ?? "";
        """
            .formatted(across));
  }
}
