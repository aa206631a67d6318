package dev.jfathom.linux.abi.aarch64;

import dev.jfathom.core.arch.aarch64.Aarch64;
import dev.jfathom.linux.abi.KernelAbi;
import java.util.List;

/** aarch64 programs. */
public final class Aarch64Abi extends KernelAbi {
  private static final int CALL_NUMBER_AT = 8;
  private static final int PSR_MODE32_BIT = 0x10;

  private static final String SYSTEM_CALLS =
      """
      4 io_getevents 19 eventfd2
      22 epoll_pwait 25 fcntl 29 ioctl 32 flock 35 unlinkat 38 renameat 44 fstatfs
      46 ftruncate 47 fallocate 56 openat 57 close 59 pipe2 61 getdents64 62 lseek 63 read 64 write
      65 readv 66 writev 67 pread64 68 pwrite64 69 preadv 70 pwritev 71 sendfile 72 pselect6
      73 ppoll 76 splice 79 newfstatat 80 fstat 82 fsync 83 fdatasync 95 waitid 98 futex
      100 get_robust_list
      101 nanosleep 107 timer_create 110 timer_settime 111 timer_delete 113 clock_gettime
      115 clock_nanosleep 117 ptrace 128 restart_syscall 129 kill 131 tgkill 133 rt_sigsuspend
      134 rt_sigaction 135 rt_sigprocmask 136 rt_sigpending 137 rt_sigtimedwait 163 getrlimit
      164 setrlimit 172 getpid 178 gettid 188 msgrcv 192 semtimedop 193 semop 202 accept 203 connect
      206 sendto 207 recvfrom 211 sendmsg 212 recvmsg 215 munmap 220 clone 221 execve 222 mmap
      226 mprotect 227 msync 233 madvise 241 perf_event_open 242 accept4 243 recvmmsg 260 wait4
      269 sendmmsg 270 process_vm_readv 271 process_vm_writev 274 sched_setattr 275 sched_getattr
      278 getrandom 280 bpf
      282 userfaultfd 285 copy_file_range 286 preadv2 287 pwritev2 291 statx
      426 io_uring_enter 435 clone3 441 epoll_pwait2 449 futex_waitv
      """;

  /** struct user_pt_regs has the registers in DWARF's order, and then the flags. */
  public Aarch64Abi() {
    super(
        Aarch64.INSTANCE,
        inOrder(Aarch64.INSTANCE, Aarch64.PC + 2),
        inOrder(Aarch64.INSTANCE, Aarch64.PC + 1),
        SYSTEM_CALLS);
  }

  @Override
  public long threadPointer(SuspendedThread thread) {
    return thread.otherRegister(NT_ARM_TLS);
  }

  /**
   * The kernel clears the call's number before the stop, so this checks the instructions instead.
   * The pc is after the call, or at it if it is to be restarted.
   */
  @Override
  public boolean inSystemCall(SuspendedThread thread) {
    long around = thread.peek(thread.register(Aarch64.PC) - Integer.BYTES);
    return (int) around == Aarch64.SVC || (int) (around >>> Integer.SIZE) == Aarch64.SVC;
  }

  @Override
  public long finishedCall(SuspendedThread thread) {
    boolean isAfterCall =
        (int) thread.peek(thread.register(Aarch64.PC) - Integer.BYTES) == Aarch64.SVC;
    return isAfterCall ? (int) thread.register(CALL_NUMBER_AT) : NO_CALL;
  }

  @Override
  public long callResult(SuspendedThread thread) {
    return thread.register(0);
  }

  @Override
  public List<String> threadPointerFields() {
    return List.of("thread.uw.tp_value");
  }

  /**
   * Describes an arm32 program, which has its sp in r13 and its mode in the flags that follow the
   * pc.
   */
  @Override
  public NarrowMode narrowMode() {
    return new NarrowMode((Aarch64.PC + 1) * Long.BYTES, PSR_MODE32_BIT, 13 * Long.BYTES);
  }

  @Override
  public boolean restartsAfterStop() {
    return false;
  }

  /**
   * Moves the pc back to the call and restores the first argument (a descriptor or an address),
   * which the result has overwritten.
   */
  @Override
  public boolean rewindCall(SuspendedThread thread) {
    long firstArgument = thread.firstArgument();
    return firstArgument >= 0
        && thread.setFirstRegisterAndPc(firstArgument, thread.register(Aarch64.PC) - Integer.BYTES);
  }
}
