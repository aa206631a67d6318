package dev.jfathom.formats;

import static dev.jfathom.formats.TestProfile.inLibrary;
import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.options;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jfathom.core.diff.Basis;
import dev.jfathom.core.diff.Diff;
import dev.jfathom.core.diff.DiffOptions;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.profile.Extent;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.collapsed.CollapsedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a comparison measures, and which differences between runs it does not report. */
class DiffBasisTest {
  private static final Extent WHOLE_RUN = new Extent(Extent.Start.LAUNCH, Extent.End.EXIT);
  private static final Extent ATTACHED = new Extent(Extent.Start.ATTACH, Extent.End.STOP);
  private static final Frame COMPILER =
      inLibrary(FrameKind.CPP, "libjvm.so", "CompileBroker::compiler_thread_loop");

  @ParameterizedTest
  @CsvSource({
    "LAUNCH, EXIT, LAUNCH, EXIT, 1, false",
    "UNKNOWN, UNKNOWN, LAUNCH, EXIT, 1, false",
    "ATTACH, STOP, ATTACH, EXIT, 0, false",
    "LAUNCH, STOP, LAUNCH, STOP, 0, false",
    "LAUNCH, STOP, CONTINUED, EXIT, 0, false",
    "UNKNOWN, UNKNOWN, ATTACH, STOP, 0, false",
    "UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, 0, true",
    "LAUNCH, UNFINISHED, LAUNCH, EXIT, 0, true"
  })
  void twiceTheSamplesInTwiceTheTimeAreAGrowthOnlyOfWholeRuns(
      Extent.Start start,
      Extent.End end,
      Extent.Start laterStart,
      Extent.End laterEnd,
      double growth,
      boolean isGuess) {
    Diff diff =
        diff(
            recorded(work(1000), new Extent(start, end), 10),
            recorded(work(2000), new Extent(laterStart, laterEnd), 20));

    assertThat(diff.whole().growth()).isCloseTo(growth, within(1e-9));
    assertThat(diff.hasChanges()).isEqualTo(growth > 0);
    assertThat(diff.choice().isGuess()).isEqualTo(isGuess);
  }

  @Test
  void filesThatDoNotSayAreWholeRunsIfTheyShowTheJvmStart() {
    Frame start = inLibrary(FrameKind.CPP, "libjvm.so", "Threads::create_vm");
    Diff diff =
        diff(
            recorded(work(1000).add(2, start), Extent.UNKNOWN, 10),
            recorded(work(2000), Extent.UNKNOWN, 20));

    assertThat(grown(diff)).contains("app/App.work");
    assertThat(diff.choice().isGuess()).isFalse();
  }

  @Test
  void workAndTotalsOverrideTheLength() {
    Profile before = recorded(work(1000), ATTACHED, 10);
    Profile after = recorded(work(2000), ATTACHED, 20);
    DiffOptions halfTheWork = new DiffOptions(new Basis.Work(400, 200), 0.25);

    assertThat(Diff.of(before, after, ViewOptions.DEFAULT, halfTheWork).whole().growth())
        .isCloseTo(3, within(1e-9));
    assertThat(Diff.of(before, after, options().total(true).build()).whole().growth())
        .isCloseTo(1, within(1e-9));
  }

  @Test
  void joinedRunsAreAveraged() {
    Instant zero = Instant.EPOCH;
    List<Extent.Span> spans =
        List.of(
            new Extent.Span(zero, zero.plusSeconds(10), false),
            new Extent.Span(zero.plusSeconds(90), zero.plusSeconds(100), false));
    for (Extent one : List.of(WHOLE_RUN, ATTACHED)) {
      Profile two = recorded(work(2000), new Extent(one.start(), one.end(), spans), 100);
      assertThat(diff(recorded(work(1000), one, 10), two).whole().growth())
          .isCloseTo(0, within(1e-9));
    }
  }

  @Test
  void collapsedCountsAreComparedAsTheyAre() throws IOException {
    assertThat(grown(diff(collapsed("a 500\nb 1"), collapsed("a 1000\nb 1")))).contains("a");
    assertThat(diff(collapsed("a 500\nb 1"), collapsed("a 499.5\nb 1.5")).whole().growth())
        .isCloseTo(0, within(1e-9));
    assertThat(diff(collapsed("app/App.work 1000"), work(1000).build()).whole().growth())
        .isCloseTo(0, within(1e-9));
  }

  @Test
  void countsThatAreAmountsAreNotTakenForSamples() throws IOException {
    ViewOptions total = options().total(true).build();
    Profile few = collapsed("a 5000\nb 1000");

    assertThat(Diff.of(few, collapsed("a 10000\nb 1000"), total).hasChanges()).isFalse();
    assertThat(Diff.of(few, collapsed("a 100000\nb 1000"), total).hasChanges()).isTrue();
    assertThat(diff(collapsed("a 50e7\nb 1e7"), collapsed("a 80e7\nb 1e7")).hasChanges()).isFalse();
  }

  @Test
  void aSlowerHostIsNoChangeUnlessTheNoiseIsSetLower() {
    Profile before = run(work(100_000));
    Profile after = run(work(120_000));

    assertThat(diff(before, after).hasChanges()).isFalse();
    assertThat(grown(Diff.of(before, after, ViewOptions.DEFAULT, new DiffOptions(null, 0.05))))
        .contains("app/App.work");
  }

  @Test
  void oneBurstOfTheCompilerTheCollectorOrTheKernelIsNoChange() {
    Frame fault = inLibrary(FrameKind.KERNEL, "", "handle_mm_fault");
    for (TestProfile bursty :
        List.of(
            work(1000).add(900, COMPILER),
            work(1000).add(900, java("work"), fault),
            work(1000)
                .thread("GC Thread#1")
                .add(900, inLibrary(FrameKind.NATIVE, "libjvm.so", "")))) {
      assertThat(diff(run(work(1000)), run(bursty)).hasChanges()).isFalse();
    }
  }

  @Test
  void aCollectorThatKeepsWorkingIsAChange() {
    TestProfile collecting = work(1000).thread("GC Thread#1");
    for (int second = 0; second < 30; second++) {
      collecting.atMillis(1000L * second).add(30, inLibrary(FrameKind.CPP, "libjvm.so", "mark"));
    }
    assertThat(grown(diff(run(work(1000)), run(collecting)))).contains("mark");
  }

  @Test
  void aBurstHidesNoChangeInTheProgram() {
    assertThat(
            grown(diff(run(work(1000).add(5000, COMPILER)), run(work(2000).add(5000, COMPILER)))))
        .contains("app/App.work");
  }

  @Test
  void timeWithAnUnknownStackMayBelongToAnyMethod() {
    TestProfile lost = work(400).add(600, Frame.marker("[incomplete: process had exited]"));
    TestProfile unsampled = work(400).add(600, Markers.UNSAMPLED, Frame.marker("[lost]"));

    assertThat(diff(run(lost), run(work(1000))).hasChanges()).isFalse();
    assertThat(diff(run(work(1000)), run(unsampled)).hasChanges()).isFalse();
  }

  @Test
  void secondsOfAWarmUpMayDifferMore() {
    Profile before = recorded(work(10_000).add(10_000, COMPILER), ATTACHED, 10);

    assertThat(diff(before, recorded(work(16_000), ATTACHED, 10)).hasChanges()).isFalse();
    assertThat(grown(diff(before, recorded(work(30_000), ATTACHED, 10)))).contains("app/App.work");
  }

  @Test
  void shortRecordingsMayDifferMorePerSecond() {
    assertThat(
            diff(recorded(work(10_000), ATTACHED, 1), recorded(work(14_500), ATTACHED, 1))
                .hasChanges())
        .isFalse();
    assertThat(
            diff(recorded(work(10_000), ATTACHED, 30), recorded(work(14_500), ATTACHED, 30))
                .hasChanges())
        .isTrue();
  }

  private static TestProfile work(int samples) {
    return new TestProfile().add(samples, java("work"));
  }

  private static Profile run(TestProfile content) {
    return recorded(content, WHOLE_RUN, 30);
  }

  private static Profile recorded(TestProfile content, Extent extent, int seconds) {
    Profile profile = content.build();
    return profile.withInfo(
        profile.info().withSpan(Instant.EPOCH, Duration.ofSeconds(seconds)).withExtent(extent));
  }

  private static Profile collapsed(String text) throws IOException {
    return CollapsedReader.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "test");
  }

  private static Diff diff(Profile before, Profile after) {
    return Diff.of(before, after, ViewOptions.DEFAULT);
  }

  private static List<String> grown(Diff diff) {
    return diff.grownBy(0).stream()
        .filter(growth -> growth.change().significant())
        .map(Diff.Growth::name)
        .toList();
  }
}
