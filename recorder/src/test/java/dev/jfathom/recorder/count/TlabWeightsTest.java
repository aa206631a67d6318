package dev.jfathom.recorder.count;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On a model of a TLAB that is kept while more than a 64th of it is free. */
class TlabWeightsTest {
  private static final int TLAB = 1 << 20;
  private static final int SMALL = 2048;

  @ParameterizedTest
  @CsvSource({
    // the large objects' mean size in KiB, their share of the bytes, objects of one kind in a row
    "   8, 0.1,  1",
    "  16, 0.3, 10",
    " 100, 0.1,  1",
    " 100, 0.5,  1",
    " 100, 0.3,  5",
    " 400, 0.3,  1",
    "4000, 0.1,  1",
    "4000, 0.9,  1",
  })
  void largeObjectsGetTheirShare(int meanKibibytes, double share, int inARow) {
    Random random = new Random(1);
    TlabWeights weights = new TlabWeights(true);
    int mean = meanKibibytes << 10;
    double chance = share * SMALL / (share * SMALL + (1 - share) * mean);
    double[] truth = new double[2];
    double[] estimate = new double[2];
    long free = 0;
    int kind = 0;
    for (long object = 0; truth[0] + truth[1] < 20_000.0 * TLAB; object++) {
      if (object % inARow == 0) {
        kind = random.nextDouble() < chance ? 1 : 0;
      }
      int bytes = 1 + random.nextInt(2 * (kind == 1 ? mean : SMALL));
      truth[kind] += bytes;
      if (bytes <= free) {
        free -= bytes;
      } else if (free > TLAB / 64) {
        estimate[kind] += weights.outsideTlab(bytes);
      } else {
        estimate[kind] += weights.inNewTlab(bytes, TLAB + bytes);
        free = TLAB;
      }
    }
    double total = estimate[0] + estimate[1];
    assertThat(estimate[1] / total).isCloseTo(truth[1] / (truth[0] + truth[1]), within(0.04));
    assertThat(total / (truth[0] + truth[1])).isCloseTo(1, within(0.05));
  }
}
