package dev.jfathom.core.profile;

import java.util.Arrays;

/**
 * Tells a pass over rows which times are still to come. Rows are roughly in order of time, so a
 * pass that groups or sorts them by time needs to remember only the recent ones.
 */
final class EarliestTimes {
  /**
   * How many rows share one answer. A pass should remember at least this many rows before it asks.
   */
  static final int STEP = 4096;

  private final long[] earliestFromStep;

  EarliestTimes(Samples samples) {
    earliestFromStep = new long[samples.size() / STEP + 1];
    Arrays.fill(earliestFromStep, Long.MAX_VALUE);
    for (int row = 0; row < samples.size(); row++) {
      earliestFromStep[row / STEP] = Math.min(earliestFromStep[row / STEP], samples.timeNanos(row));
    }
    for (int step = earliestFromStep.length - 2; step >= 0; step--) {
      earliestFromStep[step] = Math.min(earliestFromStep[step], earliestFromStep[step + 1]);
    }
  }

  /** No row from this one on has an earlier time. */
  long from(int row) {
    return earliestFromStep[row / STEP];
  }
}
