package dev.jfathom.recorder.wait;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.Suspender;
import java.util.function.BooleanSupplier;

/** Copies a runnable thread by suspending it. */
final class SuspendedRuns implements BriefRuns {
  /** A suspension waits for its thread to get a CPU, so a poll stops suspending after this long. */
  private static final long MAX_POLL_NANOS = 30_000_000;

  private final Suspender suspender = new Suspender();

  /**
   * The id of a thread that must not be suspended, or 0. It is the first thread of our child, whose
   * stop the JDK's reaper would mistake for an exit.
   */
  private final int neverSuspended;

  private long pollNanos = System.nanoTime() - MAX_POLL_NANOS;

  SuspendedRuns(ProcessFiles process) {
    neverSuspended = process.isOurChild() ? process.pid() : 0;
    suspender.leaveUnreaped(neverSuspended);
    suspender.warmUp(new Registers(process.architecture()));
  }

  @Override
  public void beginPoll(long now) {
    pollNanos = now;
  }

  @Override
  public boolean copy(WaitThread thread, boolean isMissed, Registers registers, Runnable copy) {
    if (System.nanoTime() - pollNanos >= MAX_POLL_NANOS || thread.tid == neverSuspended) {
      return false;
    }
    Runnable whileSuspended =
        () -> {
          suspender.copyRegisters(registers);
          copy.run();
        };
    BooleanSupplier isRunning = () -> !thread.task.readWaiting() && thread.task.isRunning();
    return suspender.suspend(thread.task, isRunning, whileSuspended) == Suspender.Outcome.SUSPENDED;
  }

  @Override
  public long longestNanos() {
    return suspender.longestSuspensionNanos();
  }
}
