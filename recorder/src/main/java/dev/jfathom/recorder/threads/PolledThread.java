package dev.jfathom.recorder.threads;

import dev.jfathom.linux.proc.TaskReader;

/**
 * One thread's clocks, as a {@link ThreadPoller} last read them. Subclasses add their own state.
 */
public class PolledThread {
  private static final int SMOOTHING = 8;

  public final int pid;
  public final int tid;
  public final TaskReader task;

  private long cpuNanos;
  private long queuedNanos;
  private long runs = -1;
  private long usedNanos;
  private long busyNanos;
  private double queuedShare;
  private boolean hasRun;

  // Only the poller uses these.
  long lastRanNanos;
  boolean isActive;
  boolean isUnsettled;

  public PolledThread(int pid, int tid) {
    this.pid = pid;
    this.tid = tid;
    task = new TaskReader(pid, tid);
  }

  /** Takes a new reading. The count of runs is 0 where the kernel keeps none. */
  public final void advance(long newCpuNanos, long newQueuedNanos, long newRuns) {
    usedNanos = newCpuNanos - cpuNanos;
    hasRun = usedNanos != 0 || newRuns != runs || runs == 0;
    busyNanos = isNew() ? -1 : usedNanos + newQueuedNanos - queuedNanos;
    if (busyNanos > 0) {
      queuedShare += (1 - (double) usedNanos / busyNanos - queuedShare) / SMOOTHING;
    }
    cpuNanos = newCpuNanos;
    queuedNanos = newQueuedNanos;
    runs = newRuns;
  }

  /** Whether it has run between the last two readings. True after the first. */
  public final boolean hasRun() {
    return hasRun;
  }

  /** How often it had been put on a CPU. */
  public final long runs() {
    return runs;
  }

  /** The CPU time between the last two readings; after the first, that of its whole life. */
  public final long usedNanos() {
    return usedNanos;
  }

  /** The time on a CPU or queued for one between the last two readings; -1 after the first. */
  public final long busyNanos() {
    return busyNanos;
  }

  /** The recent share of its busy time in which it was queued. */
  public final double queuedShare() {
    return queuedShare;
  }

  /** Sets whether the next poll reports the thread even if it has not run. */
  public final void setUnsettled(boolean isUnsettled) {
    this.isUnsettled = isUnsettled;
  }

  final boolean isNew() {
    return runs < 0;
  }
}
