package dev.jfathom.recorder.perf.phase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.jfathom.linux.perf.SampleFilter;
import java.util.function.LongPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  private static final long MILLI = 1_000_000;
  private static final long INTERVAL = 10 * MILLI;
  private static final int THREADS = 20_000;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 7, 10, 12, 15, 19, 33, 80})
  void aThreadOfAnyLengthGetsItsShareOfSamples(long millis) {
    assertThat(meanSamples(millis * MILLI, true, true, _ -> true))
        .isCloseTo(millis / 10.0, withinPercentage(5));
    assertThat(meanSamples(millis * MILLI, true, false, _ -> true))
        .as("with no CPU time in the samples")
        .isCloseTo(millis / 10.0, withinPercentage(5));
  }

  @Test
  void userCodeDoesNotGetTheKernelTimeThatMayNotBeSampled() {
    // The first two of five milliseconds are in the kernel.
    assertThat(meanSamples(5 * MILLI, false, true, age -> age > 2 * MILLI))
        .isCloseTo(0.3, withinPercentage(5));
  }

  @Test
  void aLongerPeriodKeepsThePhase() {
    Schedule schedule = new Schedule(INTERVAL, MILLI, true);
    assertThat(schedule.keeps(MILLI)).isTrue();
    assertThat(schedule.keeps(2 * MILLI)).isFalse();

    assertThat(schedule.lengthenAt(2_500_000)).isEqualTo(8_500_000);
    assertThat(schedule.isWasteful()).isFalse();
    assertThat(schedule.keeps(11 * MILLI)).isTrue();
  }

  private static double meanSamples(
      long lifeNanos, boolean samplesKernel, boolean reportsCpuTime, LongPredicate firesAt) {
    Phases phases = new Phases();
    int kept = 0;
    for (int thread = 0; thread < THREADS; thread++) {
      phases.advance();
      long period = phases.periodNanos(INTERVAL, 0, 1);
      Schedule schedule = new Schedule(INTERVAL, period, samplesKernel);
      for (long age = period; age <= lifeNanos; age += period) {
        long reported = reportsCpuTime ? age : SampleFilter.UNKNOWN_CPU_TIME;
        kept += firesAt.test(age) && schedule.keeps(reported) ? 1 : 0;
      }
    }
    return (double) kept / THREADS;
  }
}
