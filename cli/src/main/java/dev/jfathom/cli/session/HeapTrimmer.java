package dev.jfathom.cli.session;

import dev.jfathom.recorder.Pauses;

/**
 * Forces a garbage collection to free written slices and dropped caches. They live long enough to
 * reach the old generation, which the serial collector would grow to its limit before collecting
 * it.
 */
final class HeapTrimmer {
  /**
   * How much the heap may grow between collections. A full collection pauses sampling for some tens
   * of milliseconds, so it should be rare.
   */
  private static final long TOLERATED_BYTES = 12 << 20;

  /**
   * A large heap, as when many distinct stacks are kept for a non-JFR format, may grow by a
   * quarter.
   */
  private static final int TOLERATED_PART = 4;

  private long afterLastTrim = used();

  void trimIfGrown() {
    if (used() - afterLastTrim > Math.max(TOLERATED_BYTES, afterLastTrim / TOLERATED_PART)) {
      Pauses.collectGarbage();
      afterLastTrim = used();
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
