package dev.jfathom.linux.abi.i386;

import dev.jfathom.core.arch.i386.I386;
import dev.jfathom.linux.abi.KernelAbi;

/** i386 programs. */
public final class I386Abi extends KernelAbi {
  // struct user_regs_struct32, in words.
  private static final int PTRACE_WORDS = 17;
  private static final int EAX_AT = 6;
  private static final int ORIG_EAX_AT = 11;
  private static final int EIP_AT = 12;
  private static final int ESP_AT = 15;

  /** The place of gs_base in the host's own struct user. The 32-bit registers lack it. */
  private static final int GS_BASE_AT = 22;

  private static final int[] SAMPLED = {
    I386.EAX, I386.EBX, I386.ECX, I386.EDX, I386.ESI, I386.EDI, I386.EBP, I386.ESP, I386.EIP
  };

  private static final String SYSTEM_CALLS =
      """
      0 restart_syscall 3 read 4 write 5 open 6 close 7 waitpid 10 unlink 11 execve 29 pause
      38 rename 54 ioctl 55 fcntl 91 munmap 93 ftruncate 102 socketcall 114 wait4 117 ipc 118 fsync
      120 clone 125 mprotect 142 _newselect 143 flock 144 msync 145 readv 146 writev 148 fdatasync
      162 nanosleep 168 poll 177 rt_sigtimedwait 179 rt_sigsuspend 180 pread64 181 pwrite64
      190 vfork 192 mmap2 194 ftruncate64 195 stat64 196 lstat64 197 fstat64 219 madvise
      220 getdents64 221 fcntl64 239 sendfile64 240 futex 247 io_getevents 256 epoll_wait
      267 clock_nanosleep 284 waitid 295 openat 300 fstatat64 308 pselect6 309 ppoll 313 splice
      312 get_robust_list
      319 epoll_pwait 324 fallocate 333 preadv 334 pwritev 337 recvmmsg 345 sendmmsg 355 getrandom
      362 connect 364 accept4 369 sendto 370 sendmsg 371 recvfrom 372 recvmsg 377 copy_file_range
      383 statx 401 msgrcv 407 clock_nanosleep_time64 413 pselect6_time64 414 ppoll_time64
      417 recvmmsg_time64 420 semtimedop_time64 421 rt_sigtimedwait_time64 422 futex_time64
      378 preadv2 379 pwritev2 426 io_uring_enter 435 clone3 441 epoll_pwait2 449 futex_waitv
      """;

  public I386Abi() {
    super(I386.INSTANCE, ptraceOrder(), SAMPLED, SYSTEM_CALLS);
  }

  @Override
  public long threadPointer(SuspendedThread thread) {
    return thread.hostRegister(GS_BASE_AT);
  }

  @Override
  public boolean inSystemCall(SuspendedThread thread) {
    return (int) thread.register(ORIG_EAX_AT) >= 0;
  }

  @Override
  public long finishedCall(SuspendedThread thread) {
    return inSystemCall(thread) ? thread.register(ORIG_EAX_AT) : NO_CALL;
  }

  @Override
  public long callResult(SuspendedThread thread) {
    return (int) thread.register(EAX_AT);
  }

  private static int[] ptraceOrder() {
    int[] order = new int[PTRACE_WORDS];
    for (int i = 0; i < order.length; i++) {
      order[i] = i < I386.KERNEL_ORDER.size() ? I386.KERNEL_ORDER.get(i) : UNUSED;
    }
    order[EIP_AT] = I386.EIP;
    order[ESP_AT] = I386.ESP;
    return order;
  }
}
