package dev.jfathom.linux.launch;

import dev.jfathom.linux.proc.Host;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * The descriptors that jfathom was started with and their limit, as the start script passes them.
 */
final class CallerDescriptors {
  private static final int STDERR = 2;
  private static final List<String> OPEN =
      List.of(System.getProperty("jfathom.caller.descriptors", "").split(",", -1));

  private CallerDescriptors() {}

  static boolean includes(int descriptor) {
    return descriptor <= STDERR || OPEN.contains(Integer.toString(descriptor));
  }

  /** Lowers our own soft limit during the spawn, since posix_spawn cannot set one for the child. */
  static int underCallersLimit(IntSupplier spawn) {
    Long callers = Long.getLong("jfathom.caller.nofile");
    if (callers == null) {
      return spawn.getAsInt();
    }
    long ours = Host.descriptorLimit();
    Host.limitDescriptors(callers);
    try {
      return spawn.getAsInt();
    } finally {
      Host.limitDescriptors(ours);
    }
  }
}
