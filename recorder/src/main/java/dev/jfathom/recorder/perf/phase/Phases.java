package dev.jfathom.recorder.perf.phase;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Draws the periods of phase timers. Each is uniform over the interval, and successive ones are
 * spread evenly, which gives less noise than independent draws would.
 */
final class Phases {
  /**
   * The shortest period that is drawn. A sample takes the target some 20 µs, so a shorter one would
   * slow it noticeably.
   */
  static final long MIN_PERIOD_NANOS = 100_000;

  /**
   * The step between draws, as a fraction of the interval. Multiples of the golden ratio leave the
   * smallest gaps, however many are taken.
   */
  private static final double STEP = (Math.sqrt(5) - 1) / 2;

  private double phase = ThreadLocalRandom.current().nextDouble();

  void advance() {
    phase = (phase + STEP) % 1;
  }

  /** The present draw for one of a thread's CPUs. */
  long periodNanos(long intervalNanos, int cpuIndex, int cpus) {
    double shifted = (phase + (double) cpuIndex / cpus) % 1;
    return Math.max(MIN_PERIOD_NANOS, (long) (shifted * intervalNanos));
  }
}
