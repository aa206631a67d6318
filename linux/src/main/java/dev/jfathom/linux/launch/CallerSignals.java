package dev.jfathom.linux.launch;

import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;

/**
 * The signals that jfathom's caller ignores, as a script does with INT and QUIT for a command that
 * it starts with {@code &}. A launched command must ignore them too, although we handle some.
 */
public final class CallerSignals {
  private static final int SIGINT = 2;

  /**
   * The signals for which our JVM installs handlers even if they were ignored. The start script
   * tells us whether they were.
   */
  private static final Map<String, Integer> TAKEN_BY_JVM =
      Map.of("QUIT", 3, "USR2", 12, "PIPE", 13, "XFSZ", 25);

  /** The kernel's {@code struct sigaction}, which starts with the handler. */
  private static final int SIGACTION_SIZE = 32;

  private static final int SIGSET_SIZE = 8;
  private static final long SIG_DFL = 0;
  private static final long SIG_IGN = 1;

  private static volatile boolean ignoresInterrupt;

  private CallerSignals() {}

  /**
   * Stops ignoring SIGINT, since the JVM accepts no handler for it while it is ignored.
   *
   * @return whether the caller ignores it
   */
  public static boolean reclaimInterrupt() {
    NativeBuffer present = NativeBuffer.allocate(SIGACTION_SIZE);
    Syscall.RT_SIGACTION.call(SIGINT, 0, present.address(), SIGSET_SIZE, 0, 0);
    if (present.bytes().getLong(0) == SIG_IGN) {
      ignoresInterrupt = true;
      replace(SIGINT, SIG_DFL);
    }
    return ignoresInterrupt;
  }

  /**
   * Ignores those signals here during the spawn, since posix_spawn cannot do so for the child
   * alone.
   */
  static int whileIgnoring(IntSupplier spawn) {
    List<Integer> signals = ignoredButHandled();
    List<NativeBuffer> ours = signals.stream().map(signal -> replace(signal, SIG_IGN)).toList();
    try {
      return spawn.getAsInt();
    } finally {
      for (int i = 0; i < signals.size(); i++) {
        Syscall.RT_SIGACTION.call(signals.get(i), ours.get(i).address(), 0, SIGSET_SIZE, 0, 0);
      }
    }
  }

  private static List<Integer> ignoredButHandled() {
    List<Integer> signals = new ArrayList<>(ignoresInterrupt ? List.of(SIGINT) : List.of());
    for (String name : System.getProperty("jfathom.caller.ignored", "").split(",", -1)) {
      Integer number = TAKEN_BY_JVM.get(name);
      if (number != null) {
        signals.add(number);
      }
    }
    return signals;
  }

  /** Returns the action that the signal had. */
  private static NativeBuffer replace(int signal, long handler) {
    NativeBuffer before = NativeBuffer.allocate(SIGACTION_SIZE);
    NativeBuffer action = NativeBuffer.scratch();
    action.bytes().putLong(0, handler);
    Syscall.RT_SIGACTION.call(signal, action.address(), before.address(), SIGSET_SIZE, 0, 0);
    return before;
  }
}
