package dev.jfathom.recorder.perf.limit;

/**
 * Plans when events are on, so that they cost the target a bounded share of its time.
 *
 * <p>Time goes in cycles, each with one window at a random place. Events are on only in the window.
 * Both lengths are chosen before the cycle starts, so every moment of it has the same known chance
 * to be seen, and counts that are scaled by that chance are unbiased.
 */
final class RateLimit {
  /**
   * The average rate of hits that is allowed. A hit takes 10 to 30 µs in a virtual machine, and
   * switching events on and off takes up to 1% of the time.
   */
  static final double HITS_PER_SECOND = 500;

  /** Unused hits are saved up to this number, so that short recordings and bursts get samples. */
  static final int MAX_CREDIT = 4000;

  private static final double HITS_PER_NANO = HITS_PER_SECOND / 1e9;

  /** Credit is spent at the rate that would use it up in this time. */
  private static final double SPENDING_NANOS = 500_000_000;

  /**
   * The most hits by which the credit can be negative. A larger excess arises only while we are
   * stopped, and is not made up for.
   */
  private static final double MAX_DEBT = 2 * HITS_PER_SECOND;

  /** The share of the usual rate that remains at the lowest credit, so that sampling continues. */
  private static final double RATE_IN_DEBT = 1 / 3.0;

  private static final long OPEN_NANOS = 20_000_000;
  private static final long MIN_CYCLE_NANOS = 10_000_000;
  private static final long MAX_CYCLE_NANOS = 3_000_000_000L;

  /**
   * The shortest window. It is long enough that the microseconds of switching events on are a small
   * part of it.
   */
  private static final long MIN_WINDOW_NANOS = 300_000;

  private static final int MIN_HITS_WHILE_OPEN = 300;
  private static final int MIN_HITS_IN_WINDOW = 64;

  /** The demand is an average over about this long, and over at least a few cycles. */
  private static final double MEMORY_NANOS = 250_000_000;

  private static final int MEMORY_CYCLES = 4;

  /** Switching interrupts the target too, so a cycle lasts at least this many times a switch. */
  private static final int SWITCHING_FACTOR = 100;

  /** The average rate of hits while events are on, per nanosecond. */
  private double demand;

  /** How many hits are saved up; negative after too many. */
  private double credit = MAX_CREDIT;

  /** The hits of a cycle that come outside its window, on average. */
  private double lateHits;

  private double switchingNanos;
  private long cycleNanos = OPEN_NANOS;
  private long windowNanos = OPEN_NANOS;

  long cycleNanos() {
    return cycleNanos;
  }

  /** The window's length, which is positive and no longer than the cycle. */
  long windowNanos() {
    return windowNanos;
  }

  /** Whether the window takes the whole cycle. */
  boolean isOpen() {
    return windowNanos == cycleNanos;
  }

  /** A window with more hits than this must close early. */
  long allowance() {
    if (isOpen()) {
      return (long) Math.max(MIN_HITS_WHILE_OPEN, credit / 4);
    }
    // At the shortest window the demand may be too high to fit, so the allowance is fixed.
    return windowNanos == MIN_WINDOW_NANOS
        ? MIN_HITS_IN_WINDOW
        : (long) Math.max(MIN_HITS_IN_WINDOW, 3 * demand * windowNanos);
  }

  /**
   * Takes the outcome of a cycle, and plans the next.
   *
   * @param seenNanos how long its window was
   * @param allHits with those that came outside the window
   * @param switchedNanos the CPU time of switching the events on and off
   */
  void plan(long elapsedNanos, long seenNanos, long seenHits, long allHits, long switchedNanos) {
    double rate = (double) seenHits / Math.max(seenNanos, MIN_WINDOW_NANOS);
    double weight = Math.clamp(elapsedNanos / MEMORY_NANOS, 0, 1.0 / MEMORY_CYCLES);
    demand = seenHits > allowance() ? Math.max(demand, rate) : demand + weight * (rate - demand);
    credit = Math.clamp(credit + elapsedNanos * HITS_PER_NANO - allHits, -MAX_DEBT, MAX_CREDIT);
    lateHits += (Math.max(0, allHits - seenHits) - lateHits) / MEMORY_CYCLES;
    switchingNanos = (switchingNanos + switchedNanos) / 2;

    double allowed =
        credit >= 0
            ? HITS_PER_NANO + credit / SPENDING_NANOS
            : HITS_PER_NANO * (1 + (1 - RATE_IN_DEBT) * credit / MAX_DEBT);
    if (demand <= allowed) {
      cycleNanos = OPEN_NANOS;
      windowNanos = OPEN_NANOS;
    } else {
      double shortest =
          Math.clamp(SWITCHING_FACTOR * switchingNanos, MIN_CYCLE_NANOS, MAX_CYCLE_NANOS);
      windowNanos = (long) Math.clamp(shortest * allowed / demand, MIN_WINDOW_NANOS, OPEN_NANOS);
      double affordable = (demand * windowNanos + lateHits) / allowed;
      cycleNanos = Math.max(windowNanos, (long) Math.clamp(affordable, shortest, MAX_CYCLE_NANOS));
    }
  }
}
