package dev.jfathom.recorder.perf.phase;

import dev.jfathom.linux.perf.SampleFilter;

/** Picks one sample for each interval from those of one phase timer on one thread and CPU. */
final class Schedule {
  /** A timer can fire this late, in a virtual machine above all. */
  private static final long LATENESS_NANOS = 100_000;

  private final long intervalNanos;
  private final boolean samplesKernel;
  private long periodNanos;
  private long dueNanos;
  private long cpuNanos;

  Schedule(long intervalNanos, long periodNanos, boolean samplesKernel) {
    this.intervalNanos = intervalNanos;
    this.periodNanos = periodNanos;
    this.samplesKernel = samplesKernel;
    dueNanos = periodNanos;
  }

  /**
   * Whether the timer's next sample is to be kept. One that was due and found the ring full is made
   * up for by the next. Where the kernel may not be sampled, a missing one fell in the kernel, and
   * user code must not get its time.
   */
  boolean keeps(long reportedCpuNanos) {
    cpuNanos =
        reportedCpuNanos == SampleFilter.UNKNOWN_CPU_TIME
            ? cpuNanos + periodNanos
            : reportedCpuNanos;
    while (!samplesKernel && dueNanos < cpuNanos - Math.max(periodNanos / 2, LATENESS_NANOS)) {
      dueNanos += intervalNanos;
    }
    if (cpuNanos < dueNanos - periodNanos / 2) {
      return false;
    }
    dueNanos += intervalNanos;
    return true;
  }

  /** Whether most of the timer's samples are discarded. */
  boolean isWasteful() {
    return periodNanos < intervalNanos / 2;
  }

  /**
   * Returns the period with which the timer, restarted now, fires when the next sample is due; 0 if
   * that period would be wasteful too, or too long. The caller must set a period that it gets.
   */
  long lengthenAt(long cpuNanosNow) {
    long untilDue = dueNanos - cpuNanosNow;
    if (untilDue < intervalNanos / 2 || untilDue > intervalNanos) {
      return 0;
    }
    periodNanos = untilDue;
    return untilDue;
  }
}
