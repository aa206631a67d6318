package dev.jfathom.recorder.count;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.util.HashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WeightsTest {
  private final Map<String, Long> written = new HashMap<>();
  private long jvmCount = 5000;
  private long now;
  private final Ledger<String> ledger =
      new Ledger<>((_, _) -> jvmCount, (site, bytes) -> written.merge(site, bytes, Long::sum));

  @Test
  void sharesTheJvmsCountAmongTheSamplesOfALimitedThread() {
    ledger.knowThreads(2);
    period(10, 0);
    assertThat(written).containsOnly(entry("large", 30_000L), entry("small", 10_000L));
    period(10, 80_000);
    assertThat(written).containsOnly(entry("large", 60_000L), entry("small", 20_000L));
  }

  @Test
  void givesANewThreadItsWholeCount() {
    period(10, 75_000);
    assertThat(written).containsOnly(entry("large", 60_000L), entry("small", 20_000L));
  }

  @Test
  void keepsTheWeightsOfAThreadThatWasAlwaysWatched() {
    period(1, 0);
    period(1, 80_000);
    assertThat(written).containsOnly(entry("large", 3000L), entry("small", 1000L));
  }

  @Test
  void keepsTheScaledWeightsOfAThreadThatHasEnded() {
    period(10, 0);
    jvmCount = -1;
    period(10, 0);
    assertThat(written).containsOnly(entry("large", 30_000L), entry("small", 10_000L));
  }

  @Test
  void carriesBytesOverAPeriodWhoseHitsWereAllThinnedOut() {
    for (int i = 0; i < 100; i++) {
      ledger.accountOf(1, 2, now).count(30, 10);
    }
    ledger.settle(now, true);
    period(10, 75_000);
    assertThat(written).containsOnly(entry("large", 60_000L), entry("small", 20_000L));
  }

  @Test
  void thinningKeepsOneSampleAnIntervalAndTheSum() {
    LongSummaryStatistics kept =
        LongStream.generate(() -> Thinning.weigh(100, 1000))
            .limit(1_000_000)
            .filter(weight -> weight > 0)
            .summaryStatistics();
    assertThat(kept.getCount()).isBetween(97_000L, 103_000L);
    assertThat(kept.getSum()).isEqualTo(1000 * kept.getCount());
    assertThat(Thinning.weigh(5000, 1000)).isEqualTo(5000);
  }

  private void period(int scale, long allocated) {
    written.clear();
    for (int i = 0; i < 100; i++) {
      hit("large", 30, scale);
      hit("small", 10, scale);
    }
    jvmCount += allocated;
    now += Ledger.PERIOD_NANOS;
    ledger.settle(now, false);
  }

  private void hit(String site, long bytes, int scale) {
    Ledger<String>.Account account = ledger.accountOf(1, 2, now);
    account.count(bytes, scale);
    account.add(site, scale * bytes);
  }
}
