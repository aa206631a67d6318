package dev.jfathom.linux.process;

import dev.jfathom.linux.sys.CFunction;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;

/** What the calling thread asks of the kernel's scheduler. */
public final class Scheduling {
  // struct sched_attr
  private static final int ATTR_SIZE = 48;
  private static final int RUNTIME_AT = 24;

  private static final int CALLING_THREAD = 0;
  private static final long SHORTEST_SLICE_NANOS = 100_000;

  private static final CFunction GET_CPU = new CFunction("sched_getcpu");

  private Scheduling() {}

  /** The CPU on which the calling thread runs now. */
  public static int currentCpu() {
    return GET_CPU.call(0, 0);
  }

  /**
   * Asks for short time slices, which lets a thread take a busy CPU as soon as it wakes. It needs
   * no privilege and gives no larger share. Kernels before 6.12 ignore it.
   */
  public static void wakePromptly() {
    NativeBuffer attr = NativeBuffer.scratch();
    if (Syscall.SCHED_GETATTR.call(CALLING_THREAD, attr.address(), ATTR_SIZE) == 0) {
      attr.bytes().putLong(RUNTIME_AT, SHORTEST_SLICE_NANOS);
      Syscall.SCHED_SETATTR.call(CALLING_THREAD, attr.address());
    }
  }
}
