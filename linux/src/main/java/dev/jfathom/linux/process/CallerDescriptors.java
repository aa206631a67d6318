package dev.jfathom.linux.process;

import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.util.List;
import java.util.function.IntSupplier;

/** The descriptors that jfathom was called with and their limit, as the start script tells them. */
final class CallerDescriptors {
  private static final int STDERR = 2;
  private static final int RLIMIT_NOFILE = 7;
  private static final List<String> OPEN =
      List.of(System.getProperty("jfathom.caller.descriptors", "").split(",", -1));

  private CallerDescriptors() {}

  static boolean includes(int descriptor) {
    return descriptor <= STDERR || OPEN.contains(Integer.toString(descriptor));
  }

  /** Lowers our own soft limit meanwhile, since posix_spawn cannot set one for the child. */
  static int underCallersLimit(IntSupplier spawn) {
    Long callers = Long.getLong("jfathom.caller.nofile");
    if (callers == null) {
      return spawn.getAsInt();
    }
    long ours = swapSoftLimit(callers);
    try {
      return spawn.getAsInt();
    } finally {
      swapSoftLimit(ours);
    }
  }

  private static long swapSoftLimit(long soft) {
    NativeBuffer limits = NativeBuffer.scratch();
    Syscall.GETRLIMIT.call(RLIMIT_NOFILE, limits.address());
    long before = limits.bytes().getLong(0);
    limits.bytes().putLong(0, soft);
    Syscall.SETRLIMIT.call(RLIMIT_NOFILE, limits.address());
    return before;
  }
}
