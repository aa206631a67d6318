package dev.jfathom.linux.process;

import dev.jfathom.linux.abi.HostAbis;
import dev.jfathom.linux.abi.KernelAbi;
import dev.jfathom.linux.proc.TaskFile;
import dev.jfathom.linux.sys.Errno;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;

/**
 * Makes a stopped thread repeat a system call that the stop has made fail with EINTR. A signal with
 * a handler still interrupts the call. Allocates nothing.
 *
 * <p>On x86 the kernel decides about restarting after the stop, so it is enough to replace the
 * result (arch/x86/kernel/signal.c). On Arm it has decided before (arch/arm64/kernel/signal.c), so
 * the tracer moves the pc back to the call, and puts back the argument that the result overwrote.
 */
final class CallRestarter {
  /** The kernel restarts a call with this result, or turns it into EINTR if a handler runs. */
  private static final int ERESTARTNOHAND = 514;

  /** The place of rax in the host's struct user, which serves i386 threads too. */
  private static final int HOST_RESULT_AT = 10;

  private static final int PTRACE_GETSIGMASK = 0x420a;
  private static final int PTRACE_SETSIGMASK = 0x420b;
  private static final int SIGSET_SIZE = 8;

  /** A signal frame begins less than this far below the stack pointer that it interrupted. */
  private static final int SIGNAL_FRAME_REACH = 16 << 10;

  private static final int IOVEC_SIZE = 16;
  private static final int PIECE = 1 << 10;

  private final StoppedRegisters thread;
  private final NativeBuffer belowSp = NativeBuffer.allocate(SIGNAL_FRAME_REACH);

  CallRestarter(StoppedRegisters thread) {
    this.thread = thread;
    // Builds the table now, so that no suspended thread waits for that.
    HostAbis.own().fragileCalls();
  }

  /**
   * Returns whether a call has failed, and on x86 repairs it. Call it first in a suspension, so
   * that the repair is done even if this process dies during the copy.
   */
  boolean afterStop() {
    KernelAbi abi = thread.abi();
    if (abi == null || !hasFailed(abi)) {
      return false;
    }
    if (abi.restartsAfterStop()) {
      thread.setHostRegister(HOST_RESULT_AT, -ERESTARTNOHAND);
    }
    return true;
  }

  /**
   * Repairs a failed call on Arm. Call it last in a suspension, so that it sees the signals that
   * came during the copy.
   *
   * @param signal the one that the thread was about to take when it stopped, or 0
   */
  void beforeRelease(int pid, int tid, int signal) {
    KernelAbi abi = thread.abi();
    if (abi == null || abi.restartsAfterStop()) {
      return;
    }
    if (isLeavingHandler(abi, tid) || willRunHandler(pid, tid, signal)) {
      return;
    }
    if (abi.rewindCall(thread)) {
      restoreSignalMask(tid);
    }
  }

  private boolean hasFailed(KernelAbi abi) {
    return abi.callResult(thread) == -Errno.EINTR
        && abi.fragileCalls().includes(abi.finishedCall(thread));
  }

  private static boolean willRunHandler(int pid, int tid, int signal) {
    TaskFile status = TaskFile.read(pid, tid, "status");
    long pending = status.field("\nSigPnd:\t", 16) | status.field("\nShdPnd:\t", 16);
    long due =
        (pending & ~status.field("\nSigBlk:\t", 16)) | (signal == 0 ? 0 : 1L << (signal - 1));
    return (due & status.field("\nSigCgt:\t", 16)) != 0;
  }

  /**
   * A thread that returns from the handler of a signal that really interrupted its call has the
   * same registers as one that we interrupted. Its signal frame, which holds those registers, still
   * lies below the stack pointer.
   */
  private boolean isLeavingHandler(KernelAbi abi, int tid) {
    int start = readBelow(tid, thread.register(abi.architecture().spRegister()));
    int size = abi.architecture().registerCount() * abi.architecture().wordSize();
    for (int at = start; at + size <= SIGNAL_FRAME_REACH; at += abi.architecture().wordSize()) {
      if (thread.generalRegistersEqual(belowSp, at, size)) {
        return true;
      }
    }
    return false;
  }

  /** Fills the buffer from its end, as far as there is memory, and returns the offset reached. */
  private int readBelow(int tid, long sp) {
    NativeBuffer ranges = NativeBuffer.scratch();
    int start = SIGNAL_FRAME_REACH;
    for (; start > 0; start -= PIECE) {
      ranges.bytes().putLong(0, belowSp.address() + start - PIECE).putLong(Long.BYTES, PIECE);
      ranges.bytes().putLong(IOVEC_SIZE, sp - SIGNAL_FRAME_REACH + start - PIECE);
      ranges.bytes().putLong(IOVEC_SIZE + Long.BYTES, PIECE);
      long ours = ranges.address();
      if (Syscall.PROCESS_VM_READV.attempt(tid, ours, 1, ours + IOVEC_SIZE, 1) != PIECE) {
        break;
      }
    }
    return start;
  }

  /**
   * Ends the temporary mask of epoll_pwait, so that a signal which only that mask admits waits for
   * the repeated call and interrupts it. From Linux 5.0 the first request gives the thread's own
   * mask.
   */
  private static void restoreSignalMask(int tid) {
    long mask = NativeBuffer.scratch().address();
    if (Syscall.PTRACE.attempt(PTRACE_GETSIGMASK, tid, SIGSET_SIZE, mask, 0) == 0) {
      Syscall.PTRACE.attempt(PTRACE_SETSIGMASK, tid, SIGSET_SIZE, mask, 0);
    }
  }
}
