package dev.jfathom.it.life;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Threads that come, go and change their names, and a second profiler beside the first. */
@Tag("slow")
class ChangingThreadsTest {
  @ParameterizedTest
  @ValueSource(strings = {"perf", "stop"})
  void theTimeOfThousandsOfBriefThreadsIsSampledOrShownAsUnsampled(String engine) {
    try (Running target = Workload.start(Jdk.current(), List.of(), "Lives$Crowd");
        Running jfathom = Recordings.attach(engine, target.pid(), "--total")) {
      Duration before = Proc.cpuTime(target.pid());
      target.type("g");
      target.awaitStdout("done");
      Duration used = Proc.cpuTime(target.pid()).minus(before);
      jfathom.signal("TERM");

      Collapsed stacks = Recordings.stacksOf(jfathom);
      assertThat((double) stacks.total() / used.toNanos()).as("%s", stacks).isBetween(0.85, 1.3);
    }
  }

  @ParameterizedTest
  @CsvSource({"auto, 25", "perf, 25", "stop, 25", "perf, 8"})
  void newNamesAreNoticed(String engine, int release) {
    try (Running target = Workload.start(Jdk.of(release), List.of(), "Lives$Renamed");
        Running jfathom = Recordings.attach(engine, target.pid(), Recordings.LIVE, "-t")) {
      jfathom.awaitStdout("[renamed by itself: old tid=");
      jfathom.awaitStdout("[renamed by another: old tid=");
      target.type("r");
      jfathom.awaitStdout("[renamed by itself: new tid=");
      jfathom.awaitStdout("[renamed by another: new tid=");
    }
  }

  @ParameterizedTest
  @CsvSource({"perf, perf", "perf, stop", "stop, stop"})
  void twoProfilersBothGetTheWholePicture(String oneEngine, String otherEngine) {
    try (Running target = Workload.start(Jdk.current(), List.of(), "Lives$Worker");
        Running one = Recordings.attach(oneEngine, target.pid());
        Running other = Recordings.attach(otherEngine, target.pid())) {
      target.awaitWork(target.pid(), Recordings.SOME_WORK.multipliedBy(2));
      target.finish().succeeded();

      for (Running jfathom : List.of(one, other)) {
        assertThat(Recordings.stacksOf(jfathom).under("Lives$Worker.work").total())
            .isGreaterThan(50);
        assertThat(jfathom.stderr()).doesNotContain("not sampled:");
      }
    }
  }
}
