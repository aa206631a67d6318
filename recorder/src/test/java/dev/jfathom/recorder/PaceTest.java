package dev.jfathom.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.recorder.collect.Collector.Totals;
import dev.jfathom.recorder.source.Backlog;
import org.junit.jupiter.api.Test;

class PaceTest {
  private static final long SETTLED = Pace.SETTLING_NANOS + Pace.OPENING_NANOS;

  private final Pace pace = new Pace(/* isLaunched= */ false);

  @Test
  void samplesWaitLongerOnlyOnceNothingHasChangedForAWhile() {
    pace.drained(0, false, new Totals(500, 10, 0));
    assertThat(pace.stepNanos()).isEqualTo(Pace.URGENT_NANOS);
    assertThat(pace.patienceNanos(Backlog.NOTHING)).isZero();

    pace.drained(Pace.OPENING_NANOS, false, new Totals(500, 20, 0));
    assertThat(pace.stepNanos()).isEqualTo(Pace.USUAL_NANOS);
    assertThat(pace.patienceNanos(Backlog.NOTHING)).isEqualTo(Pace.IDLE_NANOS);
    assertThat(pace.patienceNanos(Backlog.SAMPLES)).isZero();

    pace.drained(SETTLED, false, new Totals(502, 30, 0));
    assertThat(pace.patienceNanos(Backlog.SAMPLES)).isEqualTo(Pace.STEADY_NANOS);
    assertThat(pace.patienceNanos(Backlog.URGENT)).isZero();
  }

  @Test
  void newFramesStaleCodeAndUrgencyAreEachAChange() {
    pace.drained(SETTLED, false, new Totals(100, 10, 0));
    assertThat(pace.patienceNanos(Backlog.SAMPLES)).isZero();
    pace.drained(2 * SETTLED, false, new Totals(100, 20, 1));
    assertThat(pace.patienceNanos(Backlog.SAMPLES)).isZero();
    pace.drained(3 * SETTLED, true, new Totals(100, 30, 1));
    assertThat(pace.patienceNanos(Backlog.SAMPLES)).isZero();
    pace.drained(4 * SETTLED, false, new Totals(100, 40, 1));
    assertThat(pace.patienceNanos(Backlog.SAMPLES)).isPositive();
  }

  @Test
  void itSleepsOnlyOnceTheTargetHasBeenQuietForAWhile() {
    pace.drained(SETTLED, false, new Totals(0, 0, 0));
    assertThat(pace.allowsSleep(Pace.USUAL_NANOS)).isFalse();
    assertThat(pace.allowsSleep(Pace.STEADY_NANOS)).isTrue();

    pace.drained(SETTLED, true, new Totals(0, 0, 0));
    assertThat(pace.allowsSleep(Pace.STEADY_NANOS)).isFalse();
  }

  @Test
  void aYoungCommandIsDrainedOften() {
    Pace launched = new Pace(/* isLaunched= */ true);
    launched.drained(SETTLED, false, new Totals(0, 0, 0));
    assertThat(launched.stepNanos()).isEqualTo(Pace.LAUNCHED_NANOS);
    assertThat(launched.patienceNanos(Backlog.SAMPLES)).isZero();

    launched.drained(Pace.YOUTH_NANOS, false, new Totals(0, 0, 0));
    assertThat(launched.stepNanos()).isEqualTo(Pace.USUAL_NANOS);
  }
}
