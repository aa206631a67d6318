package dev.jfathom.recorder.perf.coverage;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetTest {
  @ParameterizedTest
  @CsvSource({
    // lockable KiB, rings, period in µs, KiB for each ring
    "99999999,   2,   10000,  1024",
    "99999999,   2,    1000,  8192",
    "99999999,   2,     100, 131072",
    "99999999,  64,     100,  4096",
    "99999999,   2, 1000000,   512",
    "99999999, 128,    1000,   512",
    "    9224,   2,    1000,  4096",
    "    8192,   2,    1000,  2048",
    "    1096,   2,   10000,   512",
    "       0,   2,   10000,   128",
  })
  void ringsFitTheRateTheirNumberAndTheLimit(long lockable, int rings, long period, int expected) {
    assertThat(new Budget(100, lockable << 10).ringSize(rings, period * 1000, 65_528, 512 << 10))
        .isEqualTo(expected << 10);
  }
}
