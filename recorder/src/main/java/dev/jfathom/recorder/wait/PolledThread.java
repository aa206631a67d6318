package dev.jfathom.recorder.wait;

import com.carrotsearch.hppc.LongArrayDeque;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.linux.proc.TaskReader;
import dev.jfathom.recorder.collect.KeptStack;
import dev.jfathom.recorder.collect.KeptThread;
import org.jspecify.annotations.Nullable;

/** One thread, as of the last look at it. */
final class PolledThread {
  final int pid;
  final int tid;
  final TaskReader gauge;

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

  /** Whether it has run between the last two readings of its clocks. */
  boolean hasRun;

  // For WaitReader.
  int innerId;
  int missesInVm;

  /** Its JavaThread, as of the last time that it was read; 0 if it has none. */
  long javaThread;

  /** Under the name that it had when its stack was last copied. */
  @Nullable KeptThread foundAs;

  /** The monitor on which it waits in Object.wait, not yet notified; 0 if there is none. */
  long awaitedMonitor;

  /** Whether a collection or an unloading has put the last finding in doubt. */
  boolean isInDoubt;

  /** Whether the last finding replaces a doubtful one of the same wait. */
  boolean isCorrection;

  /** How many looks in a row have found it waiting, with a stack that was marked stale. */
  int staleLooks;

  /** When it was last seen waiting; 0 if never. */
  long lastWaitedNanos;

  // For Spans.
  /** Null unless it has waited since {@link #firstTick} in a way that counts. */
  @Nullable KeptStack waitingAt;

  /** Under its name in that wait. */
  @Nullable KeptThread waitingAs;

  /** When that name was last read. */
  long namedNanos;

  ThreadState state = ThreadState.RUNNING;
  long firstTick;

  /** Up to this tick it counts as a thread that has waited recently. */
  long contendsUntilTick;

  /** The ticks at which it ran, and that have no stack yet. Each is followed by its count. */
  @Nullable LongArrayDeque runningTicks;

  @Nullable KeptStack lastRanAt;

  /** Under the name that goes with that stack. Null until it is first found running. */
  @Nullable KeptThread lastRanAs;

  /** When its latest CPU sample was taken; 0 if it has had none. */
  long lastSampledNanos;

  PolledThread(int pid, int tid) {
    this.pid = pid;
    this.tid = tid;
    gauge = new TaskReader(pid, tid);
  }
}
