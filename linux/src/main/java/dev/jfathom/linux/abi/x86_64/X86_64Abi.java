package dev.jfathom.linux.abi.x86_64;

import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.linux.abi.KernelAbi;
import java.util.List;

/** x86-64 programs. */
public final class X86_64Abi extends KernelAbi {
  // struct user_regs_struct, in words.
  private static final int PTRACE_WORDS = 27;
  private static final int RAX_AT = 10;
  private static final int ORIG_RAX_AT = 15;
  private static final int RIP_AT = 16;
  private static final int RSP_AT = 19;
  private static final int FS_BASE_AT = 21;

  /** Bits of enum perf_event_x86_regs: all but the flags and the segment registers. */
  private static final long SAMPLE_MASK = 0xff01ff;

  private static final int[] SAMPLED = {
    X86_64.RAX,
    X86_64.RBX,
    X86_64.RCX,
    X86_64.RDX,
    X86_64.RSI,
    X86_64.RDI,
    X86_64.RBP,
    X86_64.RSP,
    X86_64.RIP,
    X86_64.R8,
    X86_64.R9,
    X86_64.R10,
    X86_64.R11,
    X86_64.R12,
    X86_64.R13,
    X86_64.R14,
    X86_64.R15
  };

  private static final String SYSTEM_CALLS =
      """
      0 read 1 write 2 open 3 close 4 stat 5 fstat 6 lstat 7 poll 8 lseek 9 mmap 10 mprotect
      11 munmap 13 rt_sigaction 14 rt_sigprocmask 16 ioctl 17 pread64 18 pwrite64 19 readv 20 writev
      23 select 26 msync 28 madvise 34 pause 35 nanosleep 39 getpid 40 sendfile 42 connect 43 accept
      44 sendto 45 recvfrom 46 sendmsg 47 recvmsg 56 clone 58 vfork 59 execve 61 wait4 62 kill
      65 semop 70 msgrcv 72 fcntl 73 flock 74 fsync 75 fdatasync 77 ftruncate 82 rename 87 unlink
      97 getrlimit 101 ptrace 127 rt_sigpending 128 rt_sigtimedwait 130 rt_sigsuspend 138 fstatfs
      160 setrlimit 186 gettid 202 futex 208 io_getevents 217 getdents64 219 restart_syscall
      220 semtimedop 222 timer_create 223 timer_settime 226 timer_delete 228 clock_gettime
      230 clock_nanosleep 232 epoll_wait 234 tgkill 247 waitid 257 openat 262 newfstatat
      270 pselect6 271 ppoll 274 get_robust_list
      275 splice 281 epoll_pwait 285 fallocate 288 accept4 290 eventfd2
      293 pipe2
      295 preadv 296 pwritev 298 perf_event_open 299 recvmmsg 307 sendmmsg 310 process_vm_readv
      311 process_vm_writev 314 sched_setattr 315 sched_getattr 318 getrandom 321 bpf
      323 userfaultfd
      326 copy_file_range 327 preadv2 328 pwritev2 332 statx 426 io_uring_enter 435 clone3 441 epoll_pwait2
      449 futex_waitv
      """;

  public X86_64Abi() {
    super(X86_64.INSTANCE, ptraceOrder(), SAMPLED, SYSTEM_CALLS);
  }

  @Override
  public long threadPointer(SuspendedThread thread) {
    return thread.register(FS_BASE_AT);
  }

  @Override
  public boolean inSystemCall(SuspendedThread thread) {
    return thread.register(ORIG_RAX_AT) >= 0;
  }

  @Override
  public long finishedCall(SuspendedThread thread) {
    return inSystemCall(thread) ? thread.register(ORIG_RAX_AT) : NO_CALL;
  }

  @Override
  public long callResult(SuspendedThread thread) {
    return thread.register(RAX_AT);
  }

  @Override
  public List<String> threadPointerFields() {
    return List.of("thread.fsbase", "thread.gsbase");
  }

  @Override
  public long sampleMask() {
    return SAMPLE_MASK;
  }

  private static int[] ptraceOrder() {
    int[] order = new int[PTRACE_WORDS];
    for (int i = 0; i < order.length; i++) {
      order[i] = i < X86_64.KERNEL_ORDER.size() ? X86_64.KERNEL_ORDER.get(i) : UNUSED;
    }
    order[RIP_AT] = X86_64.RIP;
    order[RSP_AT] = X86_64.RSP;
    return order;
  }
}
