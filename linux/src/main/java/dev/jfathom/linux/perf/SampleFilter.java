package dev.jfathom.linux.perf;

/**
 * Chooses between the samples of a source's ordinary events and those of its {@linkplain
 * EventSource#openTimer timers}, before a stack is copied out of the ring. Calls come in order of
 * time.
 */
public interface SampleFilter {
  /** Passed as the CPU time of a timer whose samples do not include it. */
  long UNKNOWN_CPU_TIME = -1;

  /** For rings that no timer writes to. */
  SampleFilter KEEP_ALL = new SampleFilter() {};

  /** The kind of an event, which decides the fields that its samples have. */
  enum Kind {
    ORDINARY,
    TIMER,
    TIMER_WITH_CPU_TIME
  }

  default Kind kindOf(long eventId) {
    return Kind.ORDINARY;
  }

  default boolean keepsOrdinary(int tid, int cpu, long timeNanos) {
    return true;
  }

  /**
   * Whether to keep a timer's sample.
   *
   * @param periodNanos the period that the timer, or this thread's copy of it, was created with
   * @param cpuNanos how long this thread has run under the timer, or {@link #UNKNOWN_CPU_TIME}
   */
  default boolean keepsTimed(
      int tid, long eventId, long periodNanos, long cpuNanos, long timeNanos) {
    return true;
  }

  /** How many samples a kept one of this event counts as. */
  default int weightOf(long eventId) {
    return 1;
  }

  default void threadStarted(int pid, int tid, int parentPid, int parentTid, long timeNanos) {}

  default void threadExited(int tid) {}
}
