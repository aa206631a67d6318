package dev.jfathom.linux.process;

import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import dev.jfathom.linux.sys.WaitId;

/**
 * Tells afterwards whether this process was sent a stop signal. The marker is a SIGCONT that stays
 * pending in one thread, which blocks it: the kernel discards a pending SIGCONT whenever a stop
 * signal is sent. Only the thread that created this may use it.
 */
final class StopMarker {
  static final int SIGCONT = 18;

  /** SIGCONT, and the stop signals that can be blocked: SIGTSTP, SIGTTIN and SIGTTOU. */
  private static final long JOB_CONTROL = bit(SIGCONT) | bit(20) | bit(21) | bit(22);

  private static final int SIG_BLOCK = 0;
  private static final int SIGSET_SIZE = 8;
  private static final int SI_TIMER = -2;

  // The scratch buffer has a set of signals, a time-out of zero and a siginfo_t.
  private static final int TIMEOUT_AT = 8;
  private static final int INFO_AT = 24;

  private boolean isPlaced;

  StopMarker() {
    NativeBuffer set = NativeBuffer.scratch();
    set.bytes().putLong(0, JOB_CONTROL);
    Syscall.RT_SIGPROCMASK.call(SIG_BLOCK, set.address(), 0, SIGSET_SIZE, 0, 0);
    renew();
  }

  /**
   * Places the marker again if it has gone. Sending SIGCONT would discard a stop signal that has
   * not yet taken effect, so the marker is placed only by the second call that finds it missing.
   */
  void renew() {
    NativeBuffer pending = NativeBuffer.scratch();
    // An empty sigtimedwait makes this thread act on a SIGSTOP that is still pending.
    Syscall.RT_SIGTIMEDWAIT.attempt(
        pending.address(), 0, pending.address() + TIMEOUT_AT, SIGSET_SIZE, 0);
    Syscall.RT_SIGPENDING.attempt(pending.address(), SIGSET_SIZE, 0, 0, 0);
    if ((pending.bytes().getLong(0) & JOB_CONTROL) == 0) {
      isPlaced = !isPlaced && signalThisThread(SIGCONT);
    }
  }

  /**
   * Returns whether a stop signal has discarded the marker. Consumes the marker and any SIGCONT
   * that a timer has sent to this thread.
   */
  boolean takeWasStopped() {
    boolean wasStopped = isPlaced;
    NativeBuffer call = NativeBuffer.scratch();
    call.bytes().putLong(0, bit(SIGCONT));
    long set = call.address();
    while (Syscall.RT_SIGTIMEDWAIT.attempt(set, set + INFO_AT, set + TIMEOUT_AT, SIGSET_SIZE, 0)
        == SIGCONT) {
      wasStopped &= call.bytes().getInt(INFO_AT + WaitId.CODE_AT) == SI_TIMER;
    }
    isPlaced = false;
    return wasStopped;
  }

  static boolean signalThisThread(int signal) {
    return Syscall.TGKILL.call(Syscall.GETPID.call(), Syscall.GETTID.call(), signal) == 0;
  }

  private static long bit(int signal) {
    return 1L << (signal - 1);
  }
}
