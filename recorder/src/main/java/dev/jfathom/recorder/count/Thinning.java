package dev.jfathom.recorder.count;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Keeps about one sample for each interval, without changing any expected sum.
 *
 * <p>Weights below the interval are laid end to end, and in each interval of them one point is
 * chosen at random. The total is then right to within an interval, and the choice cannot correlate
 * with periodic work.
 */
final class Thinning {
  private final long interval;

  /** Where the weights so far end, from the start of the interval that has the next point. */
  private double position;

  private double nextPoint;

  Thinning(long interval) {
    this.interval = Math.max(1, interval);
    nextPoint = randomPoint();
  }

  /** The weight to record: 0, or at least the interval. */
  long weigh(double weight) {
    if (weight >= interval) {
      return (long) (weight + ThreadLocalRandom.current().nextDouble());
    }
    long kept = 0;
    position += weight;
    while (position > nextPoint) {
      kept += interval;
      position -= interval;
      nextPoint = randomPoint();
    }
    return kept;
  }

  private double randomPoint() {
    return ThreadLocalRandom.current().nextDouble() * interval;
  }
}
