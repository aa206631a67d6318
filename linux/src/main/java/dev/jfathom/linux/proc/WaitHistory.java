package dev.jfathom.linux.proc;

import dev.jfathom.linux.abi.FragileCalls;
import dev.jfathom.linux.abi.HostAbis;
import dev.jfathom.linux.abi.KernelAbi;

/**
 * Tells whether a runnable thread may be interrupted without losing the progress of a system call.
 * Allocates nothing. Not thread-safe.
 *
 * <p>A thread that has been woken stays inside its call until it gets a CPU. Interrupting one of
 * the {@link FragileCalls} there would start its whole time-out again, or cut its transfer short.
 * The kernel does not say whether a thread in the run queue was woken or preempted. So a thread
 * that may use such calls is interrupted only while it is on a CPU, if it has not slept since it
 * last was, or if we have just taken its CPU.
 */
public final class WaitHistory {
  /** A thread that left its CPU this shortly before we ran there has not slept for long. */
  private static final long RECENT_NANOS = 100_000;

  /**
   * The index of the CPU's number in the file stat, counted from the state, which follows the name.
   */
  private static final int CPU_AT = 36;

  private static final String LAST_CHARGED = "\nse.exec_start";

  // Words of the files schedstat and syscall.
  private static final int CPU_NANOS_AT = 0;
  private static final int RUNS_AT = 2;
  private static final int FOURTH_ARGUMENT_AT = 4;
  private static final int SP_AT = 7;

  private final int pid;
  private final int tid;
  private boolean seenWaiting;
  private boolean seenInFragileCall;

  // The last reading. A sleep is a voluntary context switch.
  private char state;
  private boolean isOnCpu;
  private long cpuNanos;
  private long runs;
  private long sleeps = TaskFile.ABSENT;

  /** The count of sleeps when the thread was last known to have run since its latest sleep. */
  private long sleepsWhenAwake;

  /**
   * How many runs the kernel has failed to count, as it does after a preemption just before a
   * sleep. Off a CPU, a thread's context switches exceed its runs by this; on one, by one less.
   */
  private long uncountedRuns;

  WaitHistory(int pid, int tid) {
    this.pid = pid;
    this.tid = tid;
  }

  /** False if the thread sleeps, or may be inside a fragile call in which it has slept. */
  public boolean allowsInterrupt() {
    if ((seenWaiting && !seenInFragileCall) || !read()) {
      return true;
    }
    return state == 'T' || (state == 'R' && (sleeps == sleepsWhenAwake || leftOurCpuJustNow()));
  }

  /** False for a thread that is queued for a CPU. Takes three reads. */
  public boolean isOnCpu() {
    return !read() || isOnCpu;
  }

  /** Takes note of a ptrace stop of ours, which the kernel counts as a sleep. */
  public void stopped(boolean inFragileCall) {
    sleepsWhenAwake++;
    seenInFragileCall |= inFragileCall;
  }

  /** Takes note of the call in which the thread waits. */
  void waitsIn(long call, long fourthArgument, long sp) {
    // The stacks of 64-bit programs lie above 4 GiB.
    KernelAbi abi = HostAbis.withWordSize(sp >>> Integer.SIZE == 0 ? Integer.BYTES : Long.BYTES);
    seenWaiting = true;
    seenInFragileCall |= abi == null || abi.fragileCalls().mayLoseProgress(call, fourthArgument);
  }

  /** Finds out in which call the thread waits, unless that can no longer change any answer. */
  void readWait() {
    if (!seenInFragileCall) {
      TaskFile call = TaskFile.read(pid, tid, "syscall");
      if (call.word(0) != TaskFile.ABSENT) {
        waitsIn(call.word(0), call.word(FOURTH_ARGUMENT_AT), call.word(SP_AT));
      }
    }
  }

  /**
   * Compares when the scheduler last charged each of the two threads. Each CPU has its own clock
   * for that. A kernel before 6.15 may lack the file, and then sharing the CPU has to be enough.
   */
  private boolean leftOurCpuJustNow() {
    long cpu = TaskFile.read(pid, tid, "stat").wordAfterName(CPU_AT);
    if (cpu != TaskFile.readOwn("stat").wordAfterName(CPU_AT)) {
      return false;
    }
    long leftNanos = TaskFile.read(pid, tid, "sched").nanos(LAST_CHARGED);
    return TaskFile.readOwn("sched").nanos(LAST_CHARGED) - leftNanos < RECENT_NANOS;
  }

  /** False if the thread has gone, or the kernel does not count its runs. */
  private boolean read() {
    TaskFile clocks = TaskFile.read(pid, tid, "schedstat");
    long runsNow = clocks.word(RUNS_AT);
    long cpuNanosNow = clocks.word(CPU_NANOS_AT);
    TaskFile status = TaskFile.read(pid, tid, "status");
    state = status.letter("\nState:\t");
    long sleepsNow = status.field("\nvoluntary_ctxt_switches:\t", 10);
    long switches = sleepsNow + status.field("\nnonvoluntary_ctxt_switches:\t", 10);
    if (runsNow <= 0 || sleepsNow == TaskFile.ABSENT) {
      return false;
    }
    clocks = TaskFile.read(pid, tid, "schedstat");
    boolean isConsistent = clocks.word(RUNS_AT) == runsNow;
    isOnCpu = isConsistent && switches - runsNow < uncountedRuns;
    boolean ranWithoutSleeping = sleepsNow == sleeps && (runsNow > runs || cpuNanosNow > cpuNanos);
    if (state == 'R' && (isOnCpu || ranWithoutSleeping)) {
      sleepsWhenAwake = sleepsNow;
    }
    uncountedRuns = isConsistent ? Math.max(uncountedRuns, switches - runsNow) : uncountedRuns;
    // These clocks were read after the sleep count, so any later progress follows that sleep.
    runs = clocks.word(RUNS_AT);
    cpuNanos = clocks.word(CPU_NANOS_AT);
    sleeps = sleepsNow;
    return true;
  }
}
