package dev.jfathom.recorder.perf.limit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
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
    run(demand, lateMicros * 1000L, 0, 10);
    assertThat(run(demand, lateMicros * 1000L, 0, 30) / RateLimit.HITS_PER_SECOND)
        .isBetween(0.8, 1.15);
  }

  @Test
  void spendsNoMoreThanItsCreditAtTheStart() {
    assertThat(5 * run(300_000, 0, 0, 5))
        .isBetween(
            (double) RateLimit.MAX_CREDIT, RateLimit.MAX_CREDIT + 6 * RateLimit.HITS_PER_SECOND);
  }

  @Test
  void seesEverythingOnceTheDemandIsLow() {
    run(300_000, 0, 0, 5);
    assertThat(limit.isOpen()).isFalse();
    run(400, 0, 0, 6);
    assertThat(limit.isOpen()).isTrue();
  }

  @Test
  void keepsWatchingWhileItMakesUpForAWindowThatClosedLate() {
    run(20_000, 0, 0, 10);
    long seen = limit.windowNanos() * 20_000 / SECOND;
    limit.plan(limit.cycleNanos(), limit.windowNanos(), seen, seen + 600, 0);

    assertThat(limit.cycleNanos()).isLessThan(2 * SECOND / 3);
  }

  @Test
  void opensAWindowSoonAfterABurstThatItSawLate() {
    limit.plan(SECOND / 10, SECOND / 10, 2500, 2500, 0);

    assertThat(limit.isOpen()).isFalse();
    assertThat(limit.cycleNanos()).isLessThan(SECOND / 10);
  }

  @Test
  void switchesSeldomWhereThatIsSlow() {
    run(20_000, 0, 5_000_000, 10);
    assertThat(limit.cycleNanos()).isGreaterThan(400_000_000);
  }

  @Test
  void plansAWindowInsideItsCycleWhateverItIsTold() {
    Random random = new Random(1);
    for (int i = 0; i < 100_000; i++) {
      limit.plan(wild(random), wild(random), wild(random), wild(random), wild(random));
      assertThat(limit.windowNanos()).isBetween(1L, limit.cycleNanos());
    }
  }

  /** Of any size up to minutes, and of either sign. */
  private static long wild(Random random) {
    return random.nextLong() >> random.nextInt(26, Long.SIZE);
  }

  /** Returns the hits a second. */
  private double run(int demand, long lateNanos, long switchingNanos, int seconds) {
    double hits = 0;
    double carried = 0;
    long elapsed = 0;
    while (elapsed < seconds * SECOND) {
      long seen = Math.min(limit.windowNanos(), (limit.allowance() + 1) * SECOND / demand + 1);
      long cycle = limit.isOpen() ? seen : limit.cycleNanos();
      carried += (double) seen * demand / SECOND;
      long inside = (long) carried;
      carried -= (double) inside;
      long all = inside + lateNanos * demand / SECOND;
      limit.plan(cycle, seen, inside, all, switchingNanos);
      hits += (double) all;
      elapsed += cycle;
    }
    return hits * SECOND / elapsed;
  }
}
