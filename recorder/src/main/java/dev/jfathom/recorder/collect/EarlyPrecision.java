package dev.jfathom.recorder.collect;

import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.runtime.Detection;
import dev.jfathom.core.runtime.RuntimeInstance;
import dev.jfathom.linux.proc.PidWatch;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.linux.process.Scheduling;
import dev.jfathom.process.unwind.Unwinding;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/**
 * Switches on the {@link PrecisionFlag} of a launched runtime before it compiles its first method,
 * which takes a JVM some tens of milliseconds. A separate thread waits for that moment, so that
 * this and the walking of samples do not delay each other.
 */
final class EarlyPrecision {
  private static final long POLL_NANOS = 500_000;

  /**
   * Limits how many threads wait for a runtime at once. Any further runtimes get the flag later,
   * from the recording's thread.
   */
  private static final Semaphore THREADS = new Semaphore(4);

  private EarlyPrecision() {}

  /** For a process that has just loaded a runtime's library. Returns at once. */
  static void switchOn(int pid) {
    if (THREADS.tryAcquire()) {
      Thread.ofPlatform().name("jfathom-precise").daemon().start(() -> run(pid));
    }
  }

  private static void run(int pid) {
    PidWatch pidWatch = new PidWatch(pid);
    try {
      Scheduling.wakePromptly();
      ProcessFiles files = new ProcessFiles(pid);
      Unwinding unwinding = Unwinding.of(files, new ProcessMemory(pid), new FrameTable(), false);
      long end = System.nanoTime() + RuntimeWatch.START_NANOS;
      while (System.nanoTime() - end < 0 && !pidWatch.isReaped()) {
        Detection detection = unwinding.detect();
        if (detection instanceof Detection.Attached(RuntimeInstance runtime)) {
          new Precision(runtime, files, pidWatch, Precision.Policy.FOR_GOOD).restore();
          return;
        }
        LockSupport.parkNanos(POLL_NANOS);
        if (!(detection instanceof Detection.Starting)) {
          // The loader may have been midway through mapping the library.
          unwinding.refreshCode();
        }
      }
    } catch (RuntimeException unreadable) {
      // The recording opens the process too, and reports why it cannot be read.
    } finally {
      pidWatch.close();
      THREADS.release();
    }
  }
}
