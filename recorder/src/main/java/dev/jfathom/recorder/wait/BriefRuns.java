package dev.jfathom.recorder.wait;

import dev.jfathom.core.arch.Registers;

/**
 * Copies the running threads that CPU samples do not cover. A thread of a large pool may take
 * minutes to use one interval of CPU time. And a thread that wakes often on a busy host spends much
 * of its runnable time queued for a CPU, still inside the call in which it waited.
 */
interface BriefRuns {
  /** A thread that has waited or been sampled this recently is expected to do so again soon. */
  long RECENT_NANOS = 1_000_000_000;

  /** A thread that is queued for more than this share of its busy time is short of a CPU. */
  double CROWDED = 0.15;

  default void beginPoll(long now) {}

  /**
   * Fills in the registers of a runnable thread and runs the copy. False if that was not possible,
   * as when the thread has begun to wait or has exited.
   *
   * @param isMissed whether it is too idle for CPU samples, as opposed to just short of a CPU
   */
  boolean copy(WaitThread thread, boolean isMissed, Registers registers, Runnable copy);

  /** The longest suspension so far; 0 if there was none. */
  default long longestNanos() {
    return 0;
  }

  /** Whether the thread, which is runnable, may well be queued at the end of a wait. */
  static boolean queuesOnWaking(WaitThread thread) {
    return isRecent(thread.lastWaitedNanos) && thread.queuedShare() > CROWDED;
  }

  /** Whether the thread uses too little CPU time to be sampled soon. */
  static boolean isMissed(WaitThread thread, long intervalNanos) {
    return !isRecent(thread.lastSampledNanos) && thread.usedNanos() < intervalNanos;
  }

  private static boolean isRecent(long nanos) {
    return nanos != 0 && System.nanoTime() - nanos < RECENT_NANOS;
  }
}
