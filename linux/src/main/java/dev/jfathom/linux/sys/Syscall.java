package dev.jfathom.linux.sys;

import dev.jfathom.core.SetupException;

/** System calls, by their x86-64 numbers. As in the kernel, a failure is a negated errno. */
public enum Syscall {
  READ(0),
  WRITE(1),
  OPEN(2),
  CLOSE(3),
  MMAP(9),
  MUNMAP(11),
  RT_SIGACTION(13),
  IOCTL(16),
  PREAD(17),
  GETPID(39),
  KILL(62),
  GETRLIMIT(97),
  PTRACE(101),
  SETRLIMIT(160),
  FSTATFS(138),
  GETTID(186),
  CLOCK_GETTIME(228),
  TGKILL(234),
  WAITID(247),
  OPENAT(257),
  PPOLL(271),
  PIPE2(293),
  PERF_EVENT_OPEN(298),
  PROCESS_VM_READV(310),
  PROCESS_VM_WRITEV(311),
  SCHED_SETATTR(314),
  SCHED_GETATTR(315);

  public static final int PAGE_SIZE = 4096;

  private static final CFunction SYSCALL = new CFunction("syscall");
  private static final boolean NUMBERS_FIT_HOST = System.getProperty("os.arch").equals("amd64");

  private final int number;

  Syscall(int number) {
    this.number = number;
  }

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

  private int number() {
    if (!NUMBERS_FIT_HOST) {
      throw new SetupException(
          "cannot record on " + System.getProperty("os.arch") + ": use Linux on x86-64");
    }
    return number;
  }
}
