package dev.jfathom.formats.text;

import static dev.jfathom.formats.TestProfile.java;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.formats.TestProfile;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClosingSummaryTest {
  @Test
  void accountsForEverySample() {
    TestProfile profile =
        new TestProfile()
            .add(900, java("main"), java("a"))
            .add(50, java("main"))
            .add(20, Markers.GUESSED, java("main"), java("a"))
            .add(9, Markers.incomplete(StopReason.STALE_CODE), java("a"))
            .add(15, Markers.incomplete(StopReason.UNKNOWN_CODE), java("a"), java("b"))
            .add(5, Markers.incomplete(StopReason.UNKNOWN_CODE))
            .add(1)
            .add(250, Markers.UNSAMPLED, Frame.marker("[short threads]"))
            .cpuMillis(12_500)
            .lost(3)
            .note("Inlined frames are approximate.");
    assertThat(render(profile))
        .isEqualTo(
            """
            Recorded Demo (pid 4242, HotSpot 21) for 2.5 s
              Samples  1,000 (cpu every 10 ms, perf engine), 3 lost
              Stacks   95.0% complete, 2.0% guessed, 3.0% incomplete (unknown code: 20, \
            stale code: 9, no frames: 1)
              CPU      80.0% of 12.5 s accounted for, 2.5 s shown as [unsampled]
              Note     Inlined frames are approximate.
            """);
  }

  @Test
  void oneFlawInAMillionShows() {
    TestProfile profile =
        new TestProfile().add(999_999, java("a")).add(1, Markers.GUESSED).cpuMillis(10_000_001);
    assertThat(render(profile)).contains(">99.9% complete, <0.1% guessed\n", "CPU      >99.9%");
  }

  @Test
  void anExcessOfSamplesIsNotClamped() {
    assertThat(render(new TestProfile().add(250, java("a"))))
        .contains("100% complete, 0% guessed", "250.0% of 1 s", "more CPU time than");
  }

  @Test
  void anExcessThatChanceExplainsGetsNoNote() {
    assertThat(render(new TestProfile().add(2, java("a")).cpuMillis(14)))
        .contains("142.9% of 14 ms")
        .doesNotContain("more CPU time than");
  }

  @Test
  void anEmptyProfileSaysWhy() {
    assertThat(render(new TestProfile().cpuMillis(0)))
        .contains("No samples: the target was idle")
        .doesNotContain("%");
    assertThat(render(new TestProfile())).contains("no single thread used 10 ms");
    assertThat(render(new TestProfile().lost(5))).contains("5 samples could not be read");
  }

  @Test
  void everyEventHasItsFigures() {
    assertThat(render(TestProfile.everyEvent().cpuMillis(125).lost(2)))
        .isEqualTo(
            """
            Recorded Demo (pid 4242, HotSpot 21) for 2.5 s
              Samples  10 (cpu every 10 ms, perf engine)
              Stacks   100% complete, 0% guessed
              CPU      80.0% of 125 ms accounted for
              Samples  4 (wall every 50 ms, perf engine)
              Stacks   100% complete, 0% guessed
              States   25.0% running, 75.0% sleeping
              Samples  2 (lock) standing for 7 ms
              Stacks   100% complete, 0% guessed
              Samples  5 (alloc every 512 KiB) standing for 10 MiB
              Stacks   100% complete, 0% guessed
              Error    shares within 42.3 points, with 95% confidence
              Samples  4 (page-faults every 100 events)
              Stacks   100% complete, 0% guessed
              Error    shares within 35.0 points and the total within 97.5%, with 95% confidence
              Lost     2
            """);
  }

  @Test
  void unsampledTimeOfAnyEventIsOwnedUpTo() {
    TestProfile profile =
        new TestProfile()
            .event(TestProfile.WALL)
            .add(3, java("a"))
            .add(1, Markers.UNSAMPLED, Frame.marker("late"));
    assertThat(render(profile)).contains("Gaps     25.0% shown as [unsampled]");
  }

  @Test
  void anEmptyEventIsNotBlamedOnCpuTime() {
    assertThat(render(new TestProfile().add(1, java("a")).event(TestProfile.LOCK)))
        .contains("No lock samples: no thread was seen waiting for a lock.");
  }

  @Test
  void whatAFileDoesNotTellIsLeftOut() {
    TestProfile profile = new TestProfile().onlyStacks().add(3, java("a"));
    assertThat(render(profile)).isEqualTo("Recorded Demo\n  Samples  3\n");
    assertThat(render(profile.add(1, Markers.incomplete(StopReason.STALE_CODE))))
        .endsWith("  Stacks   25.0% incomplete (stale code: 1)\n");
  }

  @ParameterizedTest
  @CsvSource({"0, 0 B", "999, 999 B", "1023, 1023 B", "1024, 1 KiB", "1610612736, 1.5 GiB"})
  void bytesHaveAFittingUnit(long bytes, String expected) {
    assertThat(Figures.amount(bytes, Event.Unit.BYTES)).isEqualTo(expected);
  }

  @Test
  void hostileNamesStayText() {
    assertThat(render(TestProfile.hostile()))
        .startsWith("Recorded " + TestProfile.HOSTILE_AS_TEXT + " (pid")
        .endsWith("Note     " + TestProfile.HOSTILE_AS_TEXT + "\n");
  }

  @ParameterizedTest
  @CsvSource({
    "PT0S, 0 ns",
    "PT0.0001S, 100 us",
    "PT0.010237S, 10.2 ms",
    "PT0.9999S, 1 s",
    "PT119.9S, 120 s",
    "PT125S, 2 min 5 s",
    "PT26H3M, 26 h 3 min"
  })
  void timesHaveAFittingUnit(Duration time, String expected) {
    assertThat(Figures.time(time)).isEqualTo(expected);
  }

  private static String render(TestProfile builder) {
    return ClosingSummary.render(builder.build());
  }
}
