package dev.jfathom.recorder.wait;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.Tracer;

/**
 * Holds the running threads that CPU samples miss. A thread of a large pool may take minutes to use
 * one interval of CPU time, while the pool as a whole is always running somewhere.
 */
final class BriefRuns {
  /** A thread with a CPU sample this recent will soon have another. */
  private static final long RECENT_NANOS = 1_000_000_000;

  /** A hold waits for its thread to get a CPU, so a look that has taken this long makes no more. */
  private static final long MAX_LOOK_NANOS = 30_000_000;

  private final Tracer tracer = new Tracer();
  private final int pid;
  private final long intervalNanos;
  private final boolean isOurChild;
  private long lookNanos;

  private long longestNanos;

  BriefRuns(ProcessFiles process, long intervalNanos, Registers scratch) {
    pid = process.pid();
    this.intervalNanos = intervalNanos;
    isOurChild = process.parent() == ProcessFiles.self().pid();
    tracer.leaveUnreaped(isOurChild ? pid : 0);
    tracer.rehearse(scratch);
    lookNanos = System.nanoTime() - MAX_LOOK_NANOS;
  }

  void beginLook(long now) {
    lookNanos = now;
  }

  /** The first thread of a child is spared, since a reaper would take its stop for an exit. */
  boolean wants(PolledThread thread) {
    long now = System.nanoTime();
    return now - lookNanos < MAX_LOOK_NANOS
        && (thread.lastSampledNanos == 0 || now - thread.lastSampledNanos > RECENT_NANOS)
        && thread.usedNanos < intervalNanos
        && !(isOurChild && thread.tid == pid);
  }

  /** False if the thread has begun to wait, has exited or is not ours to hold. */
  boolean copy(PolledThread thread, Registers registers, Runnable copy) {
    Runnable whileHeld =
        () -> {
          tracer.copyRegisters(registers);
          copy.run();
        };
    long start = System.nanoTime();
    if (thread.gauge.readWaiting()
        || tracer.hold(pid, thread.tid, whileHeld) != Tracer.Outcome.HELD) {
      return false;
    }

    longestNanos = Math.max(longestNanos, System.nanoTime() - start);
    return true;
  }

  long longestNanos() {
    return longestNanos;
  }
}
