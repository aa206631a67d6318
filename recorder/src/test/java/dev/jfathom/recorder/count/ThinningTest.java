package dev.jfathom.recorder.count;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class ThinningTest {
  @Test
  void keepsTheSumAndFavoursNoPlaceInARegularPattern() {
    Thinning thinning = new Thinning(1000);
    long[] kept = new long[2];
    for (int i = 0; i < 100_000; i++) {
      kept[i % 2] += thinning.weigh(500);
    }
    assertThat(kept[0] + kept[1]).isCloseTo(50_000_000, within(1000L));
    // Six standard deviations of 50,000 tosses of a coin.
    assertThat(kept[0]).isCloseTo(25_000_000, within(6 * 112 * 1000L));
    assertThat(thinning.weigh(5000)).isEqualTo(5000);
  }
}
