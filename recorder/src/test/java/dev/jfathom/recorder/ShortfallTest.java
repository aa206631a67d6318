package dev.jfathom.recorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import org.junit.jupiter.api.Test;

class ShortfallTest {
  private static final long PERIOD = 10;
  private static final CpuUse THOUSAND_PERIODS = new CpuUse(1000 * PERIOD, 300 * PERIOD);

  @Test
  void toleratesTwoPercentAndTheRoundingOfATinyRun() {
    assertThat(
            new Shortfall(THOUSAND_PERIODS, PERIOD, 980, 5, true, Shortfall.BEYOND_BUDGET)
                .byCause())
        .isEmpty();
    assertThat(
            new Shortfall(THOUSAND_PERIODS, PERIOD, 1010, 0, true, Shortfall.BEYOND_BUDGET)
                .byCause())
        .isEmpty();
    assertThat(
            new Shortfall(new CpuUse(55, 0), PERIOD, 2, 0, false, Shortfall.BETWEEN_SAMPLES)
                .byCause())
        .isEmpty();
    assertThat(
            new Shortfall(THOUSAND_PERIODS, PERIOD, 979, 0, false, Shortfall.BETWEEN_SAMPLES)
                .byCause())
        .containsExactly(entry(Shortfall.BETWEEN_SAMPLES, 21));
  }

  @Test
  void blamesWhatWasMeasuredFirstAndNeverMoreThanIsMissing() {
    assertThat(
            new Shortfall(THOUSAND_PERIODS, PERIOD, 500, 50, true, Shortfall.BEYOND_BUDGET)
                .byCause())
        .containsExactly(
            entry(Shortfall.LOST, 50),
            entry(Shortfall.KERNEL, 300),
            entry(Shortfall.BEYOND_BUDGET, 150));
    assertThat(
            new Shortfall(THOUSAND_PERIODS, PERIOD, 900, 500, true, Shortfall.BEYOND_BUDGET)
                .byCause())
        .containsExactly(entry(Shortfall.LOST, 100));
  }
}
