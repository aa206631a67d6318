package dev.jfathom.linux.abi.arm32;

import dev.jfathom.core.arch.arm32.Arm32;
import dev.jfathom.linux.abi.KernelAbi;

/** 32-bit ARM programs. */
public final class Arm32Abi extends KernelAbi {
  // struct pt_regs has the registers in DWARF's order, then the status and the original r0.
  private static final int PTRACE_WORDS = 18;
  private static final int STATUS_AT = 16;
  private static final int ORIGINAL_R0_AT = 17;
  private static final int CALL_NUMBER_AT = 7;
  private static final int THUMB_STATE = 1 << 5;

  private static final int ARM_SVC = 0xef000000;
  private static final short THUMB_SVC = (short) 0xdf00;

  private static final String SYSTEM_CALLS =
      """
      0 restart_syscall 3 read 4 write 5 open 6 close 10 unlink 11 execve 29 pause 38 rename
      54 ioctl 55 fcntl 91 munmap 93 ftruncate 114 wait4 118 fsync 120 clone 125 mprotect
      142 _newselect 143 flock 144 msync 145 readv 146 writev 148 fdatasync 162 nanosleep 168 poll
      177 rt_sigtimedwait 179 rt_sigsuspend 180 pread64 181 pwrite64 190 vfork 192 mmap2
      194 ftruncate64 195 stat64 196 lstat64 197 fstat64 217 getdents64 220 madvise 221 fcntl64
      239 sendfile64 240 futex 245 io_getevents 252 epoll_wait 265 clock_nanosleep 280 waitid
      283 connect 285 accept 289 send 290 sendto 291 recv 292 recvfrom 296 sendmsg 297 recvmsg
      298 semop 302 msgrcv 312 semtimedop 322 openat 327 fstatat64 335 pselect6 336 ppoll
      339 get_robust_list
      340 splice 346 epoll_pwait 352 fallocate 361 preadv 362 pwritev 365 recvmmsg 366 accept4
      374 sendmmsg 384 getrandom 391 copy_file_range 397 statx 407 clock_nanosleep_time64
      413 pselect6_time64 414 ppoll_time64 417 recvmmsg_time64 420 semtimedop_time64
      421 rt_sigtimedwait_time64 422 futex_time64 426 io_uring_enter 435 clone3 441 epoll_pwait2
      392 preadv2 393 pwritev2 449 futex_waitv
      """;

  public Arm32Abi() {
    super(
        Arm32.INSTANCE,
        inOrder(Arm32.INSTANCE, PTRACE_WORDS),
        inOrder(Arm32.INSTANCE, Arm32.PC + 1),
        SYSTEM_CALLS);
  }

  @Override
  public long threadPointer(SuspendedThread thread) {
    return thread.otherRegister(NT_ARM_TLS);
  }

  /** As on aarch64, the pc is after the call or at it. */
  @Override
  public boolean inSystemCall(SuspendedThread thread) {
    long around = thread.peek(thread.register(Arm32.PC) - Integer.BYTES);
    return (thread.register(STATUS_AT) & THUMB_STATE) == 0
        ? (int) around == ARM_SVC || (int) (around >>> Integer.SIZE) == ARM_SVC
        : (short) (around >>> Short.SIZE) == THUMB_SVC
            || (short) (around >>> Integer.SIZE) == THUMB_SVC;
  }

  @Override
  public long finishedCall(SuspendedThread thread) {
    long before = thread.peek(thread.register(Arm32.PC) - callLength(thread));
    boolean isAfterCall =
        callLength(thread) == Short.BYTES ? (short) before == THUMB_SVC : (int) before == ARM_SVC;
    return isAfterCall ? thread.register(CALL_NUMBER_AT) : NO_CALL;
  }

  @Override
  public long callResult(SuspendedThread thread) {
    return (int) thread.register(0);
  }

  @Override
  public boolean restartsAfterStop() {
    return false;
  }

  @Override
  public boolean rewindCall(SuspendedThread thread) {
    return thread.setFirstRegisterAndPc(
        thread.register(ORIGINAL_R0_AT), thread.register(Arm32.PC) - callLength(thread));
  }

  private static int callLength(SuspendedThread thread) {
    return (thread.register(STATUS_AT) & THUMB_STATE) == 0 ? Integer.BYTES : Short.BYTES;
  }
}
