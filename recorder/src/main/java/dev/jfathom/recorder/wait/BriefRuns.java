package dev.jfathom.recorder.wait;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.Suspender;
import java.util.function.BooleanSupplier;

/**
 * Suspends the running threads that CPU samples do not cover. A thread of a large pool may take
 * minutes to use one interval of CPU time. And a thread that wakes often on a busy host spends much
 * of its runnable time queued for a CPU, still inside the call in which it waited.
 */
final class BriefRuns {
  /** A thread that has waited or been sampled this recently is expected to do so again soon. */
  private static final long RECENT_NANOS = 1_000_000_000;

  /** A suspension waits for its thread to get a CPU, so a poll stops suspending after this long. */
  private static final long MAX_POLL_NANOS = 30_000_000;

  private static final double CROWDED = 0.15;

  private final Suspender suspender = new Suspender();
  private final int pid;
  private final long intervalNanos;
  private final boolean isOurChild;
  private long pollNanos;

  BriefRuns(ProcessFiles process, long intervalNanos, Registers scratch) {
    pid = process.pid();
    this.intervalNanos = intervalNanos;
    isOurChild = process.isOurChild();
    suspender.leaveUnreaped(isOurChild ? pid : 0);
    suspender.warmUp(scratch);
    pollNanos = System.nanoTime() - MAX_POLL_NANOS;
  }

  void beginPoll(long now) {
    pollNanos = now;
  }

  /** Whether the thread, which is runnable, may well be queued at the end of a wait. */
  static boolean queuesOnWaking(WaitThread thread) {
    return isRecent(thread.lastWaitedNanos, System.nanoTime()) && thread.queuedShare() > CROWDED;
  }

  /**
   * Whether to suspend the thread. Never for the first thread of our child, since the reaper would
   * mistake its stop for an exit.
   *
   * @param mayBeWaking false if the thread is known to be past its wait
   */
  boolean wants(WaitThread thread, boolean mayBeWaking) {
    long now = System.nanoTime();
    boolean isMissed =
        !isRecent(thread.lastSampledNanos, now) && thread.usedNanos() < intervalNanos;
    return (isMissed || (mayBeWaking && queuesOnWaking(thread)))
        && now - pollNanos < MAX_POLL_NANOS
        && !(isOurChild && thread.tid == pid);
  }

  private static boolean isRecent(long nanos, long now) {
    return nanos != 0 && now - nanos < RECENT_NANOS;
  }

  /** False if the thread has begun to wait, has exited or may not be traced. */
  boolean copy(WaitThread thread, Registers registers, Runnable copy) {
    Runnable whileSuspended =
        () -> {
          suspender.copyRegisters(registers);
          copy.run();
        };
    BooleanSupplier isRunning = () -> !thread.task.readWaiting() && thread.task.isRunning();
    return suspender.suspend(thread.task, isRunning, whileSuspended) == Suspender.Outcome.SUSPENDED;
  }

  long longestNanos() {
    return suspender.longestSuspensionNanos();
  }
}
