package dev.jfathom.recorder.wait;

/**
 * The pauses that limit polling to a fifth of a core. They follow the average cost of a poll, not
 * the last: a poll that finds a new wait costs more, and a long pause right after it would
 * attribute the ticks of a short wait to whatever comes next.
 */
final class PollBackoff {
  private static final int TIMES_THE_POLL = 4;
  private static final long MAX_NANOS = 80_000_000;
  private static final int POLLS_PER_AVERAGE = 32;

  private long nanos;

  /** How long to back off after a poll that used this much CPU time. */
  long nanosAfter(long pollNanos) {
    nanos += (Math.min(TIMES_THE_POLL * pollNanos, MAX_NANOS) - nanos) / POLLS_PER_AVERAGE;
    return nanos;
  }
}
