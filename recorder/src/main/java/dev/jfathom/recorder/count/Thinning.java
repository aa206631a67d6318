package dev.jfathom.recorder.count;

import java.util.concurrent.ThreadLocalRandom;

/** Keeps about one sample for each interval, without changing any expected sum. */
final class Thinning {
  private Thinning() {}

  /** The weight to record: 0, or at least the interval. Chance keeps no step with the program. */
  static long weigh(double weight, long interval) {
    double chance = ThreadLocalRandom.current().nextDouble();
    if (weight >= interval) {
      return (long) (weight + chance);
    }
    return chance * interval < weight ? interval : 0;
  }
}
