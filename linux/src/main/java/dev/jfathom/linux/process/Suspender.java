package dev.jfathom.linux.process;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.linux.launch.ChildProcess;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.Stat;
import dev.jfathom.linux.proc.TaskReader;
import dev.jfathom.linux.sys.Errno;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import dev.jfathom.linux.sys.WaitId;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Suspends one thread at a time with ptrace. It is attached only during a suspension: runtimes such
 * as HotSpot use signals in their normal work, and each would wait for a tracer.
 *
 * <p>The kernel ties a tracee to the thread that seized it, so one platform thread, which has no
 * children, makes all calls. Nothing is allocated from the stop to the release.
 */
public final class Suspender {
  /** The result of an attempt to suspend a thread. */
  public enum Outcome {
    SUSPENDED,
    /** The caller's last check said no, or the thread may have just been woken in a system call. */
    UNWANTED,
    /** The thread was exiting. */
    GONE,
    /** The thread has another tracer, or we may not trace it. */
    REFUSED
  }

  private static final int PTRACE_DETACH = 17;
  private static final int PTRACE_SEIZE = 0x4206;
  private static final int PTRACE_INTERRUPT = 0x4207;

  /** A stop's status has a ptrace event above these bits, unless a signal is being delivered. */
  private static final int SIGNAL_BITS = 8;

  /** The status of the stop that we ask for: PTRACE_EVENT_STOP with SIGTRAP. */
  private static final int INTERRUPT_STOP = 128 << SIGNAL_BITS | 5;

  private static final int REAP = WaitId.WEXITED | WaitId.WALL | WaitId.WNOTHREAD;
  private static final int PEEK = REAP | WaitId.WNOWAIT;

  /** A thread that is on another CPU stops within this time. */
  private static final long USUAL_STOP_NANOS = 20_000;

  private static final long SLOW_STOP_NANOS = 10_000_000;

  private static final int SIGTSTP = 20;
  private static final int SIGACTION_SIZE = 32;
  private static final int SIGSET_SIZE = 8;

  /** Locked during each suspension. Fair, so that a waiter does not sit through several of them. */
  private static final ReentrantLock SUSPENDING = new ReentrantLock(true);

  /** The watchdog, if one was started. Guarded by {@link #SUSPENDING}. */
  private static @Nullable Watchdog watchdog;

  private final NativeBuffer info = NativeBuffer.allocate(WaitId.INFO_SIZE);
  private final StoppedRegisters registers = new StoppedRegisters();
  private final CallRestarter restarter = new CallRestarter(registers);
  private int launchedPid;
  private boolean launchedHasExited;
  private volatile long longestSuspensionNanos;

  /** False under a seccomp filter that forbids ptrace. */
  public static boolean isAllowed() {
    return Syscall.PTRACE.call(PTRACE_SEIZE, 0) == -Errno.ESRCH;
  }

  /**
   * Stops this process as SIGTSTP does by default, but never during a suspension, which would then
   * last as long. For that signal's handler; returns once the process is continued.
   */
  public static void stopOwnProcess() {
    betweenSuspensions(() -> {
      if (watchdog != null && Traps.exist()) {
        watchdog.stopSafely(Suspender::stop);
      } else {
        stop();
      }
    });
  }

  private static void stop() {
    long byDefault = NativeBuffer.scratch().address();
    long handler = byDefault + SIGACTION_SIZE;
    Syscall.RT_SIGACTION.call(SIGTSTP, byDefault, handler, SIGSET_SIZE, 0, 0);
    Syscall.TGKILL.call(Syscall.GETPID.call(), Syscall.GETTID.call(), SIGTSTP);
    Syscall.RT_SIGACTION.call(SIGTSTP, handler, 0, SIGSET_SIZE, 0, 0);
  }

  /** Starts the watchdog, which keeps running for as long as there are {@link Traps}. */
  static void startWatchdog(int pid) {
    betweenSuspensions(() -> beginSuspension(pid).endSuspension());
  }

  /** Has this process killed if it stays frozen during a suspension, which releases the thread. */
  public static void dieIfFrozen() {
    Watchdog.allowKill();
  }

  /** Runs something that pauses this whole process, while no thread is suspended. */
  public static void betweenSuspensions(Runnable pause) {
    SUSPENDING.lock();
    try {
      pause.run();
    } finally {
      SUSPENDING.unlock();
    }
  }

  /**
   * Runs the code of a suspension once, so that the first real one does not wait for it to load.
   */
  public void warmUp(Registers into) {
    awaitStop(0, 0);
    registers.read(0);
    copyRegisters(into);
    threadPointer();
    inSystemCall();
    restarter.afterStop();
    TaskReader nobody = new TaskReader(0, 0);
    nobody.waits().allowsInterrupt();
    interrupt(nobody, () -> {});
  }

  /** Names a {@link ChildProcess}, whose exit status must be left for it to collect. */
  public void leaveUnreaped(int pid) {
    launchedPid = pid;
  }

  /**
   * Stops a thread, runs the action and lets the thread go on. The first thread of a {@link
   * Process} must not be suspended: the JDK's reaper would take its stop for an exit.
   *
   * @param isRunning checked last, when no other suspension or collection of ours can come in
   *     between: suspending a blocked thread would wake it, and the time-out of its call would
   *     start again
   */
  public Outcome suspend(TaskReader thread, BooleanSupplier isRunning, Runnable whileSuspended) {
    if (launchedHasExited) {
      // Every wait would find that zombie first.
      return Outcome.GONE;
    }
    SUSPENDING.lock();
    try {
      Watchdog watching = beginSuspension(thread.pid());
      try {
        return thread.waits().allowsInterrupt() && isRunning.getAsBoolean()
            ? interrupt(thread, whileSuspended)
            : Outcome.UNWANTED;
      } finally {
        watching.endSuspension();
      }
    } finally {
      SUSPENDING.unlock();
    }
  }

  /**
   * Measured from the request to the release, including waits for a CPU. Any thread may call it.
   */
  public long longestSuspensionNanos() {
    return longestSuspensionNanos;
  }

  /** Copies the registers of the suspended thread. */
  public void copyRegisters(Registers into) {
    registers.copyTo(into);
  }

  /** The address of the suspended thread's control block. */
  public long threadPointer() {
    return registers.threadPointer();
  }

  /** Whether the suspended thread stopped on its way out of a system call. */
  public boolean inSystemCall() {
    return registers.inSystemCall();
  }

  private static Watchdog beginSuspension(int pid) {
    while (watchdog == null || !watchdog.beginSuspension(pid)) {
      watchdog = Watchdog.start(pid);
    }
    return watchdog;
  }

  private Outcome interrupt(TaskReader thread, Runnable whileSuspended) {
    long start = System.nanoTime();
    long seized = Syscall.PTRACE.call(PTRACE_SEIZE, thread.tid());
    if (seized < 0) {
      return seized == -Errno.ESRCH ? Outcome.GONE : Outcome.REFUSED;
    }
    ptrace(PTRACE_INTERRUPT, thread.tid(), 0);
    if (!awaitStop(thread.pid(), thread.tid()) || !visit(thread, whileSuspended)) {
      return Outcome.GONE;
    }
    longestSuspensionNanos = Math.max(longestSuspensionNanos, System.nanoTime() - start);
    return Outcome.SUSPENDED;
  }

  /** False if the thread has gone. */
  private boolean visit(TaskReader thread, Runnable whileSuspended) {
    int stopped = info.bytes().getInt(WaitId.PID_AT);
    int status = info.bytes().getInt(WaitId.STATUS_AT);
    int signal = status >> SIGNAL_BITS == 0 ? status : 0;
    boolean callFailed = false;
    try {
      if (stopped != thread.tid() || !registers.read(stopped)) {
        return false;
      }
      // In a group stop the call would have failed without us too, so it is not repaired.
      callFailed = (signal != 0 || status == INTERRUPT_STOP) && restarter.afterStop();
      thread.waits().stopped(callFailed);
      whileSuspended.run();
      return true;
    } finally {
      if (callFailed) {
        restarter.beforeRelease(thread.pid(), stopped, signal);
      }
      // Pass on any signal that stopped the thread first. The kernel restores a group stop itself.
      if (!ptrace(PTRACE_DETACH, stopped, signal)) {
        // Detaching fails only if the thread was killed, so wait for its exit.
        awaitStop(thread.pid(), thread.tid());
      }
    }
  }

  /** False if the thread has exited. A stop is not consumed, so our death would lose no signal. */
  private boolean awaitStop(int pid, int tid) {
    // A thread that calls exec takes the first thread's id, and is not found under its own.
    if (!(tid == pid ? awaitFirstThread(pid) : WaitId.await(WaitId.P_ALL, 0, info, PEEK))) {
      return false;
    }
    if (info.bytes().getInt(WaitId.CODE_AT) == WaitId.CLD_TRAPPED) {
      return true;
    }
    int exited = info.bytes().getInt(WaitId.PID_AT);
    if (exited == launchedPid) {
      launchedHasExited = true;
    } else {
      // Until the tracer reaps the thread, its process cannot end and the parent is not notified.
      WaitId.await(WaitId.P_PID, exited, info, REAP);
    }
    return false;
  }

  /** Polls, since the kernel does not report the exit of a first thread until the others end. */
  private boolean awaitFirstThread(int pid) {
    long start = System.nanoTime();
    boolean isZombie = false;
    while (WaitId.await(WaitId.P_PID, pid, info, PEEK | WaitId.WNOHANG)) {
      if (info.bytes().getInt(WaitId.PID_AT) != 0) {
        return true;
      }
      if (isZombie) {
        return false;
      }
      long waited = System.nanoTime() - start;
      isZombie =
          waited > SLOW_STOP_NANOS
              && new ProcessFiles(pid).stat(pid).map(Stat::isZombie).orElse(false);
      if (waited > USUAL_STOP_NANOS) {
        LockSupport.parkNanos(Math.min(waited / 4, SLOW_STOP_NANOS));
      }
    }
    return false;
  }

  private static boolean ptrace(int request, int tid, long data) {
    return Syscall.PTRACE.attempt(request, tid, 0, data, 0) == 0;
  }
}
