package dev.jfathom.recorder.perf.limit;

/**
 * Plans when events are on, so that they cost the target a bounded share of its time.
 *
 * <p>Time goes in cycles, each with one window at a random place. Both lengths follow from the past
 * alone, so every moment of a cycle has the same known chance to be seen, and counts that are
 * scaled by it favour no phase of the program.
 */
final class RateLimit {
  /** A hit takes some 30 µs in a virtual machine, and switching up to 1% of the time. */
  static final double HITS_PER_SECOND = 500;

  /** So many hits may come at once. */
  private static final int BURST = 300;

  private static final double HITS_PER_NANO = HITS_PER_SECOND / 1e9;

  /** A debt beyond this comes from our having been stopped, and no rest makes up for that. */
  private static final double MAX_DEBT = 5 * HITS_PER_SECOND;

  private static final long OPEN_NANOS = 20_000_000;
  private static final long CYCLE_NANOS = 20_000_000;
  private static final long MAX_CYCLE_NANOS = 3_000_000_000L;

  /** A debt is paid off over many such cycles. A recording could end within one long one. */
  private static final long CYCLE_IN_DEBT_NANOS = 60_000_000;

  /**
   * The part of the usual duty that is kept while a debt is paid off. With none, a window of a few
   * hits would stand for the whole rest.
   */
  private static final double DUTY_IN_DEBT = 1 / 3.0;

  /** A thread cannot sleep for much less. */
  private static final long MIN_WINDOW_NANOS = 100_000;

  /** The demand is an average over about this long. */
  private static final double MEMORY_NANOS = 250_000_000;

  /** In cycles. One stall of ours says little about the next window. */
  private static final int LATENESS_MEMORY = 4;

  /** Switching interrupts the target too, so a cycle is at least this many times as long. */
  private static final int SWITCHING_FACTOR = 100;

  /** Hits for each nanosecond that the events are on. */
  private double demand;

  /** The hits that the time so far has not paid for. */
  private double debt;

  /** The hits that come outside a window, on average. */
  private double lateHits;

  private double switchingNanos;
  private long cycleNanos = OPEN_NANOS;
  private long windowNanos = OPEN_NANOS;

  long cycleNanos() {
    return cycleNanos;
  }

  long windowNanos() {
    return windowNanos;
  }

  /** Whether the window takes the whole cycle. */
  boolean isOpen() {
    return windowNanos == cycleNanos;
  }

  /** A window with more hits than this must close at once. */
  long allowance() {
    return Math.max(BURST, (long) (2 * demand * windowNanos));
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
    double weight = Math.min(1, elapsedNanos / MEMORY_NANOS);
    demand = seenHits > allowance() ? Math.max(demand, rate) : demand + weight * (rate - demand);
    debt = Math.clamp(debt + allHits - elapsedNanos * HITS_PER_NANO, 0, MAX_DEBT);
    lateHits += (allHits - seenHits - lateHits) / LATENESS_MEMORY;
    switchingNanos = (switchingNanos + switchedNanos) / 2;

    double duty = Math.min(1, HITS_PER_NANO / demand);
    double rest = Math.max(0, debt - BURST) / HITS_PER_NANO;
    if (duty == 1 && rest == 0) {
      cycleNanos = OPEN_NANOS;
      windowNanos = OPEN_NANOS;
    } else {
      double wanted = Math.max(CYCLE_NANOS, SWITCHING_FACTOR * switchingNanos);
      double restCycle = rest / (1 - DUTY_IN_DEBT);
      double windows = duty * (wanted + DUTY_IN_DEBT * restCycle);
      // Where windows keep closing late, each has that much more to pay off.
      double forLateness = lateHits / HITS_PER_NANO / (1 - DUTY_IN_DEBT);
      double longest = Math.clamp(wanted + forLateness, CYCLE_IN_DEBT_NANOS, MAX_CYCLE_NANOS);
      double shortening = Math.min(1, longest / (wanted + restCycle));
      windowNanos = (long) Math.max(MIN_WINDOW_NANOS, shortening * windows);
      cycleNanos = (long) Math.min((wanted + restCycle) * windowNanos / windows, MAX_CYCLE_NANOS);
    }
  }
}
