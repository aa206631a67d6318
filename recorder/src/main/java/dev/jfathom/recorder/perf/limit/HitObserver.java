package dev.jfathom.recorder.perf.limit;

import dev.jfathom.core.walk.StackSnapshot;

/**
 * Reads from the target what would be gone by the next drain. It runs on the rate limiter's thread.
 */
public interface HitObserver {
  HitObserver NONE = new HitObserver() {};

  /**
   * Sees a hit as it leaves the ring, and must be quick. The hit may be discarded later.
   *
   * @return how many nanoseconds its thread is known to have worked since the hit before
   */
  default long observe(StackSnapshot hit) {
    return 0;
  }

  /**
   * Called at least every 20 ms, but never inside a window of a limited cycle.
   *
   * @return how many nanoseconds may pass until the next call
   */
  default long poll() {
    return Long.MAX_VALUE;
  }
}
