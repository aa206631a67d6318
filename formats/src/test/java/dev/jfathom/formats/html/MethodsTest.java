package dev.jfathom.formats.html;

import static dev.jfathom.core.frame.FrameKind.BASELINE;
import static dev.jfathom.core.frame.FrameKind.COMPILED;
import static dev.jfathom.core.frame.FrameKind.INTERPRETED;
import static dev.jfathom.formats.TestProfile.HOSTILE_AS_TEXT;
import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.view.Ranking;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.InlinedCodeOutputTest;
import dev.jfathom.formats.TestProfile;
import dev.jfathom.formats.text.Figures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MethodsTest extends PageTest {
  /** {@code walk} calls itself twice over on line 9, and starts in the interpreter. */
  private static final TestProfile PROFILE =
      new TestProfile()
          .add(10, java("main"), java(INTERPRETED, "walk", 7))
          .add(
              50,
              java("main"),
              java(INTERPRETED, "walk", 9),
              java(BASELINE, "walk", 9),
              java(COMPILED, "walk", 20),
              java("hash"))
          .add(20, java("main"), java("boot"), java(COMPILED, "walk", 7))
          .add(20, java("main"), java("boot"));

  private static final String ROWS = "#methods tbody tr";

  @Test
  void inlinedCodeIsNamedAfterItsMethod() throws IOException {
    open(InlinedCodeOutputTest.profile(), options());
    browser.click("#views [value=methods]");
    assertThat(browser.texts(ROWS).getFirst())
        .contains("70.0% App.loop [inlined code] its own code, or App.leaf, App.rare");
    browser.click(ROWS);
    assertThat(browser.text("#details")).contains("Runs its own code, or App.leaf, App.rare");
    browser.click("#verdict");
    assertThat(browser.text("#quality")).contains("INLINED FRAMES Partly known", "95.0%");
  }

  @Test
  void ranksSortsAndSearchesMethods() throws IOException {
    open(PROFILE, options());
    browser.click("#views [value=methods]");
    assertThat(browser.texts(ROWS))
        .containsExactly(
            "500 ms 50.0% 500 ms 50.0% App.hash app compiled",
            "300 ms 30.0% 800 ms 80.0% App.walk app 87.5% compiled, 12.5% interpreted",
            "200 ms 20.0% 400 ms 40.0% App.boot app compiled",
            "0% 1 s 100% App.main app compiled");
    browser.click("th [value=total]");
    assertThat(names()).isEqualTo("main walk hash boot");
    browser.click("th [value=total]");
    assertThat(names()).isEqualTo("boot hash walk main");
    browser.click("th [value=method]");
    assertThat(names()).isEqualTo("boot hash main walk");
    browser.click("th [value=tier]");
    assertThat(names()).startsWith("walk");
    browser.press("/", "boot");
    assertThat(names()).isEqualTo("boot");
  }

  @Test
  void agreesWithTheTextReportOnTangledRecursion() throws IOException {
    TestProfile tangled = new LargeProfile(900, 300, 40, 3).make();
    open(tangled, options(), "view=methods");
    assertThat(selfAndTotal()).containsExactlyInAnyOrderElementsOf(ranked(tangled, options()));
    browser.click("#frames [value=inlined]");
    assertThat(selfAndTotal())
        .containsExactlyInAnyOrderElementsOf(ranked(tangled, options().physical(true)));
  }

  @Test
  void showsCallersCalleesAndLinesWithTheirSource() throws IOException {
    Path sources = Files.createDirectories(folder.resolve("src/app"));
    Files.write(
        sources.resolve("App.java"),
        IntStream.rangeClosed(1, 21).mapToObj(line -> "\t</script><img> at " + line).toList());
    open(PROFILE, options().sources(List.of(folder)), "view=methods");
    browser.click(ROWS + ":nth-child(2)");
    assertThat(browser.texts("#callers button"))
        .containsExactly(
            "75.0% App.main app 600 ms", "62.5% App.walk app 500 ms", "25.0% App.boot app 200 ms");
    assertThat(browser.texts("#callees button"))
        .containsExactly("62.5% App.walk app 500 ms", "62.5% App.hash app 500 ms");
    assertThat(browser.texts("#lines .sampled"))
        .containsExactly(
            "37.5% 37.5% 7 </script><img> at 7",
            "62.5% 9 </script><img> at 9", "62.5% 20 </script><img> at 20");
    assertThat(browser.text("#lines td:nth-child(3)"))
        .isEqualTo("4 5 6 7 8 9 10 11 12 17 18 19 20 21");

    browser.click("#callers button:last-child");
    assertThat(browser.text("#details h2")).isEqualTo("App.boot");
    browser.click("#find");
    assertThat(browser.text("#matched")).isEqualTo("40.0% matched");
    browser.click(2, 0.1);
    assertThat(browser.text("#details h2")).as("follows the zoom").isEqualTo("App.walk");
    browser.click("#close");
    assertThat(browser.texts("#details")).isEmpty();
  }

  @Test
  void hostileNamesStayText() throws IOException {
    open(TestProfile.hostile(), options().threads(true).sources(List.of(folder)));
    assertThat(browser.text("h1")).isEqualTo(HOSTILE_AS_TEXT);
    assertThat(browser.texts(".lane .name")).contains(HOSTILE_AS_TEXT);
    browser.click(2, 0.5);
    assertThat(browser.hover(2, 0.5))
        .startsWith(HOSTILE_AS_TEXT)
        .contains("Library " + HOSTILE_AS_TEXT, "Source " + HOSTILE_AS_TEXT);
    assertThat(browser.text("#breadcrumbs")).endsWith(" tid=1] › " + HOSTILE_AS_TEXT);
    browser.click("#inspect");
    browser.press("2");
    browser.reload();
    assertThat(browser.text("#details h2")).isEqualTo(HOSTILE_AS_TEXT);
    assertThat(browser.text("#methods")).contains(HOSTILE_AS_TEXT);
    browser.press("3");
    assertThat(browser.texts(".notes li")).contains(HOSTILE_AS_TEXT);
    assertThat(browser.evaluate("return document.images.length")).isEqualTo(0L);
  }

  /** With fewer than 1,000 samples, a time printed to three digits gives the exact sample count. */
  private static List<String> ranked(TestProfile profile, ViewOptions.Builder options) {
    ViewOptions simple = options.simpleNames(true).build();
    return Ranking.of(View.mergedByName(profile.build(), simple), simple)
        .getFirst()
        .byTotal()
        .stream()
        .map(method ->
            (time(method.self().weight())
                    + " "
                    + time(method.total().weight())
                    + " "
                    + method.name())
                .strip())
        .toList();
  }

  private static String time(long weight) {
    return weight == 0 ? "" : Figures.time(Duration.ofNanos(weight));
  }

  private List<String> selfAndTotal() {
    return browser.texts(ROWS).stream()
        .map(row -> row.replaceAll("\\S+% | com/acme.*", ""))
        .toList();
  }

  private String names() {
    return browser.text(ROWS + " .name").replaceAll("App\\.(\\w+) app", "$1");
  }
}
