package dev.jfathom.recorder.perf.limit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RateLimitTest {
  private static final long SECOND = 1_000_000_000;

  private final RateLimit limit = new RateLimit();

  @ParameterizedTest
  @CsvSource({
    // hits a second, µs by which each window closes late
    "   3000,    0",
    "  20000,    0",
    " 300000,    0",
    " 300000, 3000",
  })
  void holdsTheRateWhateverTheDemand(int demand, int lateMicros) {
    run(demand, lateMicros * 1000L, 0, 2);
    assertThat(run(demand, lateMicros * 1000L, 0, 20) / RateLimit.HITS_PER_SECOND)
        .isBetween(0.8, 1.15);
  }

  @Test
  void seesEverythingOnceTheDemandIsLow() {
    run(300_000, 0, 0, 2);
    assertThat(limit.isOpen()).isFalse();
    run(500, 0, 0, 4);
    assertThat(limit.isOpen()).isTrue();
  }

  @Test
  void keepsWatchingWhileItMakesUpForAWindowThatClosedLate() {
    run(20_000, 0, 0, 2);
    double usualDuty = (double) limit.windowNanos() / limit.cycleNanos();
    long seen = limit.windowNanos() * 20_000 / SECOND;
    limit.plan(limit.cycleNanos(), limit.windowNanos(), seen, seen + 600, 0);

    assertThat(limit.cycleNanos()).isLessThan(2 * SECOND / 3);
    assertThat((double) limit.windowNanos() / limit.cycleNanos() / usualDuty).isBetween(0.3, 0.5);
  }

  @Test
  void looksAgainSoonAfterABurstThatItSawLate() {
    limit.plan(SECOND / 10, SECOND / 10, 2500, 2500, 0);

    assertThat(limit.isOpen()).isFalse();
    assertThat(limit.cycleNanos()).isLessThan(SECOND / 10);
  }

  @Test
  void switchesSeldomWhereThatIsSlow() {
    run(20_000, 0, 5_000_000, 5);
    assertThat(limit.cycleNanos()).isGreaterThan(400_000_000);
  }

  /** Returns the hits a second. */
  private double run(int demand, long lateNanos, long switchingNanos, int seconds) {
    double hits = 0;
    long elapsed = 0;
    while (elapsed < seconds * SECOND) {
      long seen = Math.min(limit.windowNanos(), (limit.allowance() + 1) * SECOND / demand + 1);
      long cycle = limit.cycleNanos() * seen / limit.windowNanos();
      long all = (seen + lateNanos) * demand / SECOND;
      limit.plan(cycle, seen, seen * demand / SECOND, all, switchingNanos);
      hits += all;
      elapsed += cycle;
    }
    return hits * SECOND / elapsed;
  }
}
