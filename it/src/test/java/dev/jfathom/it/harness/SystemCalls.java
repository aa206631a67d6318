package dev.jfathom.it.harness;

/** The numbers of system calls on x86-64, for the seccomp filters of {@link Workload#testbed}. */
public final class SystemCalls {
  public static final int IOCTL = 16;
  public static final int PTRACE = 101;
  public static final int PERF_EVENT_OPEN = 298;
  public static final int PROCESS_VM_READV = 310;
  public static final int BPF = 321;

  private SystemCalls() {}
}
