package dev.jfathom.linux.sys;

import dev.jfathom.linux.abi.HostAbis;
import java.util.Map;

/** System calls, by the kernel's names. As in the kernel, a failure is a negated errno. */
public enum Syscall {
  READ,
  WRITE,
  CLOSE,
  MMAP,
  MUNMAP,
  RT_SIGACTION,
  RT_SIGPROCMASK,
  RT_SIGPENDING,
  RT_SIGTIMEDWAIT,
  TIMER_CREATE,
  TIMER_SETTIME,
  TIMER_DELETE,
  LSEEK,
  IOCTL,
  PREAD64,
  GETPID,
  KILL,
  GETRLIMIT,
  PTRACE,
  SETRLIMIT,
  FSTATFS,
  GETTID,
  CLOCK_GETTIME,
  TGKILL,
  WAITID,
  OPENAT,
  PPOLL,
  GET_ROBUST_LIST,
  PIPE2,
  PERF_EVENT_OPEN,
  BPF,
  EVENTFD2,
  USERFAULTFD,
  PROCESS_VM_READV,
  PROCESS_VM_WRITEV,
  SCHED_SETATTR,
  SCHED_GETATTR;

  public static final int PAGE_SIZE = new CFunction("getpagesize").call(0, 0);

  private static final CFunction SYSCALL = new CFunction("syscall");
  private static final long NOT_LOOKED_UP = -1;

  @SuppressWarnings("ImmutableEnumChecker") // Every thread finds the same number.
  private long number = NOT_LOOKED_UP;

  public long call() {
    return call(0, 0, 0);
  }

  public long call(long a) {
    return call(a, 0, 0);
  }

  public long call(long a, long b) {
    return call(a, b, 0);
  }

  public long call(long a, long b, long c) {
    return call(a, b, c, 0, 0, 0);
  }

  public long call(long a, long b, long c, long d, long e, long f) {
    return SYSCALL.callWithErrno(number(), a, b, c, d, e, f);
  }

  /** For hot paths: allocates nothing, but gives -1 for every failure. */
  public long attempt(long a, long b, long c, long d, long e) {
    return SYSCALL.callLong(number(), a, b, c, d, e, 0);
  }

  private long number() {
    if (number == NOT_LOOKED_UP) {
      number = lookUp();
    }
    return number;
  }

  private long lookUp() {
    for (Map.Entry<Long, String> call : HostAbis.own().systemCalls().entrySet()) {
      if (call.getValue().equalsIgnoreCase(name())) {
        return call.getKey();
      }
    }
    throw new IllegalStateException("the host's table of system calls lacks " + this);
  }
}
