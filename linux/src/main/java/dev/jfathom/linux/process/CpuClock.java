package dev.jfathom.linux.process;

import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.util.concurrent.TimeUnit;

/** The CPU time that a process's threads have used, those that have exited included. */
public final class CpuClock {
  /** What {@link #nanos} returns once the process has been reaped. */
  public static final long GONE = -1;

  // A clock id is the complement of a pid, above three bits that pick one of its clocks.
  private static final int PID_SHIFT = 3;
  private static final int CPUCLOCK_SCHED = 2;

  private static final int CLOCK_THREAD_CPUTIME_ID = 3;

  private CpuClock() {}

  /** Leaves out child processes, and time that a hypervisor stole. */
  public static long nanos(int pid) {
    return read(~pid << PID_SHIFT | CPUCLOCK_SCHED);
  }

  public static long ofThisThread() {
    return read(CLOCK_THREAD_CPUTIME_ID);
  }

  private static long read(int clock) {
    NativeBuffer time = NativeBuffer.scratch();
    if (Syscall.CLOCK_GETTIME.attempt(clock, time.address(), 0, 0, 0) < 0) {
      return GONE;
    }
    return TimeUnit.SECONDS.toNanos(time.bytes().getLong(0)) + time.bytes().getLong(Long.BYTES);
  }
}
