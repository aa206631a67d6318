package dev.jfathom.recorder.collect;

/** Spaces out retries more and more, for something that succeeds either soon or perhaps never. */
final class Backoff {
  /** The pause is the time since the first attempt, divided by this. */
  private static final int PAUSE_DIVISOR = 4;

  private final long firstNanos;
  private long nextNanos;

  Backoff(long nowNanos) {
    firstNanos = nowNanos;
    nextNanos = nowNanos;
  }

  /** Whether to try now; if so, the attempt is counted. */
  boolean isDue(long nowNanos) {
    if (nowNanos - nextNanos < 0) {
      return false;
    }
    nextNanos = nowNanos + age(nowNanos) / PAUSE_DIVISOR;
    return true;
  }

  long age(long nowNanos) {
    return nowNanos - firstNanos;
  }
}
