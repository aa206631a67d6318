package dev.jfathom.recorder.wait;

/**
 * The rests that keep looks to a fifth of a core. They follow the average look, not the last: one
 * that finds a new wait costs more, and a long rest right after it would give the ticks of a short
 * wait to whatever comes next.
 */
final class PollBackoff {
  private static final int TIMES_THE_LOOK = 4;
  private static final long MAX_NANOS = 80_000_000;
  private static final int LOOKS_PER_AVERAGE = 32;

  private long nanos;

  /** How long to rest after a look that used this much CPU time. */
  long nanosAfter(long lookNanos) {
    nanos += (Math.min(TIMES_THE_LOOK * lookNanos, MAX_NANOS) - nanos) / LOOKS_PER_AVERAGE;
    return nanos;
  }
}
