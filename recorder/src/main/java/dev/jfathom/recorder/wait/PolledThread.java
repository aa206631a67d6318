package dev.jfathom.recorder.wait;

import com.carrotsearch.hppc.LongArrayDeque;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.linux.proc.ThreadGauge;
import dev.jfathom.recorder.collect.KeptStack;
import org.jspecify.annotations.Nullable;

/** One thread, as of the last look at it. */
final class PolledThread {
  final int pid;
  final int tid;
  final ThreadGauge gauge;

  // For ThreadPoller.
  long cpuNanos;
  long queuedNanos;

  /** The time on a CPU or queued for one since the reading before; -1 after the first reading. */
  long busyNanos;

  /** The CPU time since the reading before. */
  long usedNanos;

  /** The recent share of that time in which it was queued. */
  double queuedShare;

  long runs = -1;
  long lastRanNanos;
  boolean isActive;

  /** Whether to look at it again even if it has not run. */
  boolean isUnsettled;

  /** How many looks in a row have found it waiting, with a stack that was marked stale. */
  int staleLooks;

  // For WaitReader.
  int innerId;
  int missesInVm;

  /** When it was last seen waiting; 0 if never. */
  long lastWaitedNanos;

  // For Spans.
  /** Null unless it has waited since {@link #firstTick} in a way that counts. */
  @Nullable KeptStack waitingAt;

  ThreadState state = ThreadState.RUNNING;
  long firstTick;

  /** The ticks at which it ran, and that have no stack yet. Each is followed by its count. */
  @Nullable LongArrayDeque runningTicks;

  @Nullable KeptStack lastRanAt;

  /** When its latest CPU sample was taken; 0 if it has had none. */
  long lastSampledNanos;

  PolledThread(int pid, int tid) {
    this.pid = pid;
    this.tid = tid;
    gauge = new ThreadGauge(pid, tid);
  }
}
