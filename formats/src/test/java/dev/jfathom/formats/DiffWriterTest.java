package dev.jfathom.formats;

import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.ofClass;
import static dev.jfathom.formats.TestProfile.options;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.diff.Basis;
import dev.jfathom.core.diff.Diff;
import dev.jfathom.core.diff.DiffOptions;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.view.ViewOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiffWriterTest {
  private static final String NO_CHANGE = "\nNo method changed beyond noise.\n";

  private final TestProfile before =
      new TestProfile()
          .add(600, java("main"), java("parse"))
          .add(200, java("main"), java("check"), java("check"))
          .add(100, java("main"), java("store"))
          .add(100, java("main"), java("check"), java("old"));
  private final TestProfile after =
      new TestProfile()
          .add(600, java("main"), java("parse"))
          .add(800, java("main"), java("check"), java("check"))
          .add(110, java("main"), java("store"))
          .add(490, java("main"), java("check"), java("fresh"));

  @Test
  void ranksWhatChangedBySelfAndByTotal() throws IOException {
    assertThat(text(before, after, "summary", options()))
        .isEqualTo(
            """
            Before  Demo, cpu: 1,000 samples of 10 ms in 2.5 s
            After   Demo, cpu: 2,000 samples of 10 ms in 2.5 s
            All time per second: 4 s -> 8 s, +100.0%, grew

            Changes in self time per second
                change    before     after             share            method
                +60.0%    800 ms     3.2 s   20.0% ->  40.0%  grew      app/App.check
                +49.0%         0    1.96 s      0% ->  24.5%  appeared  app/App.fresh
                -10.0%    400 ms         0   10.0% ->     0%  vanished  app/App.old

            Changes in total time per second
                change    before     after             share            method
               +100.0%       4 s       8 s    100% ->   100%  grew      app/App.main
                +99.0%     1.2 s    5.16 s   30.0% ->  64.5%  grew      app/App.check
                +49.0%         0    1.96 s      0% ->  24.5%  appeared  app/App.fresh
                -10.0%    400 ms         0   10.0% ->     0%  vanished  app/App.old

            Each change is a percentage of the total of Before. Changes within noise are left out.
            A method that takes half of the profile must grow by about 71% to be listed. That includes 35% for the differences between identical runs (--noise).
            """);
  }

  @Test
  void limitsSayWhatTheyLeaveOut() throws IOException {
    assertThat(text(before, after, "flat=1", options().minWidth(15)))
        .contains("... and 1 more; -o flat", "1 method changed by less than 15%.");
  }

  @Test
  void theSummaryLeavesTinyChangesToFlat() throws IOException {
    TestProfile one = new TestProfile().add(150, java("start")).add(20_000, java("work"));
    TestProfile other = new TestProfile().add(20_000, java("work"));
    Diff diff = Diff.of(one.build(), other.build(), ViewOptions.DEFAULT, new DiffOptions(null, 0));
    assertThat(text(diff, "summary", ViewOptions.DEFAULT))
        .contains("No method changed by 1% or more", "1 method changed by less than 1%; -o flat");
    assertThat(text(diff, "flat", ViewOptions.DEFAULT)).contains("vanished  app/App.start");
  }

  @Test
  void byShareThereAreNoAmounts() throws IOException {
    DiffOptions shares = new DiffOptions(Basis.SHARE, 0);
    Diff diff = Diff.of(before.build(), after.build(), ViewOptions.DEFAULT, shares);
    assertThat(text(diff, "flat", ViewOptions.DEFAULT))
        .contains("Changes in self share", "-30.0%   60.0% ->  30.0%  shrank    app/App.parse")
        .doesNotContain("All ");
  }

  @Test
  void sharesAreOfWhatTheFiltersLeave() throws IOException {
    assertThat(text(before, after, "flat", options().include(List.of("*.check")).simpleNames(true)))
        .contains(
            "cpu: 300 samples", "-33.3%    400 ms         0   33.3% ->     0%  vanished  App.old");
  }

  @Test
  void threadIdsPoolsTiersAndLinesMakeNoDifference() throws IOException {
    TestProfile one = new TestProfile().thread("pool-1").add(900, java(FrameKind.INLINED, "a", 1));
    TestProfile other =
        new TestProfile().thread("x").thread("pool-12").add(900, java(FrameKind.BASELINE, "a", 2));
    assertThat(text(one, other, "flat", options().threads(true))).contains(NO_CHANGE);
    assertThat(text(one, other, "flat", options().annotate(true))).contains("appeared");
    assertThat(text(one, other.thread("io").add(900, java("a")), "flat", options().threads(true)))
        .contains("appeared  [io]")
        .doesNotContain("[pool");
  }

  @ParameterizedTest
  @CsvSource({
    "a/B$$Lambda$14/0x0000000800c01000, a/B$$Lambda",
    "a/B$$Lambda$14+0x0000000800c01000.1234567, a/B$$Lambda$9+0x0000000800c02000.7654321",
    "a/B$$Lambda.0x00007f3a5c001200, a/B$$Lambda/0x00007f11dc000a00",
    "a/B$$Lambda$1/531885035, a/B$$Lambda$2.1418481495",
    "java/lang/invoke/LambdaForm$MH/0x0000000800c04400, java/lang/invoke/LambdaForm$MH",
    "java/lang/invoke/LambdaForm$DMH/1023892928, java/lang/invoke/LambdaForm$DMH/55",
    "jdk/proxy1/$Proxy12, jdk/proxy2/$Proxy7",
    "sun/reflect/GeneratedMethodAccessor3, sun/reflect/GeneratedMethodAccessor41"
  })
  void generatedNamesMakeNoDifference(String one, String other) throws IOException {
    assertThat(text(inClass(one), inClass(other), "flat", options())).contains(NO_CHANGE);
  }

  @Test
  void otherNumberedClassesStayApart() throws IOException {
    assertThat(text(inClass("a/B$1"), inClass("a/B$2"), "flat", options())).contains("vanished");
  }

  @Test
  void comparesTheFirstSharedEventByWeight() throws IOException {
    Frame bytes = ofClass(FrameKind.CLASS, "byte[]");
    before.event(TestProfile.ALLOC).add(500, java("a"), bytes).add(500, java("b"), bytes);
    TestProfile heavier =
        new TestProfile()
            .event(TestProfile.ALLOC)
            .addWeighing(500, 750 << 20, java("a"), bytes)
            .add(500, java("b"), ofClass(FrameKind.CLASS_OUTSIDE_BUFFER, "byte[]"));
    assertThat(text(before, heavier, "flat", options()))
        .containsSubsequence(
            "alloc: 1,000 samples standing for 1000 MiB",
            "Changes in self",
            "+100.0%   100 MiB   300 MiB   50.0% ->  75.0%  grew      app/App.a",
            "Changes in total")
        .doesNotContain("app/App.b", "_[k]");
  }

  @Test
  void refusesWhatCannotBeCompared() {
    assertThatExceptionOfType(SetupException.class)
        .isThrownBy(
            () -> text(before, new TestProfile().event(TestProfile.WALL), "flat", options()))
        .withMessageContaining("has cpu and the second has wall");
    assertThatExceptionOfType(SetupException.class)
        .isThrownBy(() -> text(before, after, "flat", options().include(List.of("*.old"))))
        .withMessageContainingAll("second profile", "-I");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.collapsed", "a.pb.gz", "a.jfr", "a.svg"})
  void refusesFormatsThatHoldNoComparison(String file) {
    assertThatExceptionOfType(SetupException.class)
        .isThrownBy(() -> DiffWriter.of(file, null))
        .withMessageContainingAll(file, ".html or .txt");
  }

  @Test
  void hostileNamesCannotSteerATerminal() throws IOException {
    assertThat(text(before, TestProfile.hostile(), "flat", options().threads(true)))
        .contains("appeared  " + TestProfile.HOSTILE_AS_TEXT + "\n")
        .doesNotContainPattern("[\\p{Cc}\\p{Cf}?&&[^\n]]");
  }

  @Test
  void comparesTheDeepestStack() throws IOException {
    assertThat(text(TestProfile.deepest(), TestProfile.deepest(), "flat", options()))
        .contains(NO_CHANGE);
  }

  private static TestProfile inClass(String owner) {
    return new TestProfile()
        .add(
            1000,
            Frame.of(FrameRuntime.JAVA, FrameKind.UNKNOWN_TIER, new Routine(owner, "run", "", "")));
  }

  private static String text(
      TestProfile before, TestProfile after, String format, ViewOptions.Builder builder)
      throws IOException {
    ViewOptions options = builder.build();
    return text(Diff.of(before.build(), after.build(), options), format, options);
  }

  private static String text(Diff diff, String format, ViewOptions options) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    DiffWriter.of("-", format).write(diff, options, out);
    return out.toString(UTF_8);
  }
}
