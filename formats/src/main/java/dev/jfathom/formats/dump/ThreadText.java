package dev.jfathom.formats.dump;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.dump.Capture;
import dev.jfathom.core.dump.Contention;
import dev.jfathom.core.dump.DumpOptions;
import dev.jfathom.core.dump.DumpedThread;
import dev.jfathom.core.dump.JavaThread;
import dev.jfathom.core.dump.JavaThread.Status;
import dev.jfathom.core.dump.JavaThread.ThreadObject;
import dev.jfathom.core.dump.LockObject;
import dev.jfathom.core.dump.LockWait;
import dev.jfathom.core.dump.StackFrame;
import dev.jfathom.core.dump.ThreadStack;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.walk.StopReason;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One thread as jstack prints it. Lines that jfathom adds never start with "at" or a quote, so that
 * they are not mistaken for a frame or a thread's header.
 */
final class ThreadText {
  private final DumpOptions options;
  private final Contention contention;
  private final boolean isJava;
  private final StringBuilder text = new StringBuilder();
  private final Map<Frame, String> lines = new HashMap<>();

  ThreadText(DumpOptions options, Contention contention, boolean isJava) {
    this.isJava = isJava;
    this.options = options;
    this.contention = contention;
  }

  static String quoted(String name) {
    return '"' + SafeText.of(name) + '"';
  }

  static String lock(LockObject lock) {
    return lock.isAvailable()
        ? "<" + address(lock.address()) + "> (a " + SafeText.of(lock.type()) + ")"
        : "<unavailable>";
  }

  static String address(long address) {
    return "0x" + HexFormat.of().toHexDigits(address);
  }

  /** What follows "waiting" for a thread that waits for a class, in jstack's words. */
  static String onInitialization(LockWait wait) {
    String name = wait.lock().mirroredClass();
    return "on the Class initialization monitor for "
        + (name == null ? "<unavailable>" : SafeText.of(name));
  }

  /** What precedes the name of the thread that another waits for. */
  static String ownedBy(LockWait wait) {
    return wait.kind() == LockWait.Kind.INITIALIZATION
        ? "which is being initialized by "
        : "which is held by ";
  }

  /** Prints the first of some threads that have the same stack. Ends with an empty line. */
  String of(List<DumpedThread> sameStacks) {
    DumpedThread thread = sameStacks.getFirst();
    text.setLength(0);
    header(thread);
    if (thread.stack() == null) {
      text.append("\t[no stack: ").append(thread.capture().description()).append("]\n");
    } else {
      stack(thread, options.shown(thread.stack()), new GroupLocks(sameStacks, options));
    }
    locks("Locked monitors that no frame above shows:", contention.framelessMonitorsOf(thread));
    locks("Locked ownable synchronizers:", contention.synchronizersOf(thread));
    return text.append('\n').toString();
  }

  private void header(DumpedThread thread) {
    JavaThread java = thread.java();
    ThreadObject object = java == null ? null : java.object();
    text.append(quoted(thread.name()));
    text.append(object == null ? "" : " #" + object.id());
    text.append(" [").append(thread.os().tid()).append(']');
    if (object != null) {
      text.append(object.daemon() ? " daemon" : "").append(" prio=").append(object.priority());
    }
    if (thread.cpuTime() != null) {
      text.append(" cpu=")
          .append(BigDecimal.valueOf(thread.cpuTime().toNanos() / 10_000, 2))
          .append("ms");
    }
    text.append(" tid=").append(address(java == null ? 0 : java.address()));
    text.append(" nid=0x").append(Integer.toHexString(thread.os().tid()));
    text.append(' ').append(activity(java == null ? null : java.status(), thread.capture()));
    text.append('\n');
    if (java != null) {
      text.append(isJava ? "   java.lang.Thread.State: " : "   State: ");
      text.append(state(java.status())).append('\n');
      text.append(isJava && thread.javaName() == null ? "   Its Java name is unavailable.\n" : "");
    }
  }

  private String activity(@Nullable Status status, Capture capture) {
    return switch (status) {
      case BLOCKED -> "waiting for monitor entry";
      case IN_WAIT, IN_TIMED_WAIT -> isJava ? "in Object.wait()" : "waiting on monitor";
      case SLEEPING, PARKED, PARKED_TIMED, WAITING -> "waiting on condition";
      case NEW, RUNNABLE, TERMINATED -> "runnable";
      case null -> capture == Capture.WAITING ? "waiting on condition" : "runnable";
    };
  }

  private static String state(@Nullable Status status) {
    if (status == null) {
      return "unavailable";
    }
    return status.state() + (status.cause().isEmpty() ? "" : " (" + status.cause() + ")");
  }

  /**
   * Prints a carrier's frames before those of its virtual thread, although they are the outer ones.
   */
  private void stack(DumpedThread thread, ThreadStack stack, GroupLocks locks) {
    int depth = stack.frames().size();
    if (stack.virtualDepth() == 0) {
      frames(thread, stack, locks, 0, depth);
    } else {
      ThreadObject mounted = thread.java() == null ? null : thread.java().mounted();
      String id = mounted == null ? "" : " #" + mounted.id();
      String name =
          mounted == null || mounted.name() == null || mounted.name().isEmpty()
              ? ""
              : " " + quoted(mounted.name());
      text.append("   Carrying virtual thread").append(id).append('\n');
      frames(thread, stack, locks, stack.virtualDepth(), depth);
      text.append("   Mounted virtual thread").append(name).append(id).append('\n');
      frames(thread, stack, locks, 0, stack.virtualDepth());
    }
    if (stack.stopReason() != StopReason.ROOT) {
      text.append("\t[incomplete: ").append(stack.stopReason().description()).append("]\n");
    }
    text.append(stack.guessed() ? "\t[guessed: some frames above may be wrong]\n" : "");
  }

  private void frames(DumpedThread thread, ThreadStack stack, GroupLocks locks, int from, int to) {
    int waiter = stack.firstJavaFrame();
    for (int i = from; i < to; i++) {
      StackFrame frame = stack.frames().get(i);
      boolean isNamed = !frame.frame().routine().name().isEmpty();
      text.append(isNamed ? lines.computeIfAbsent(frame.frame(), _ -> line(frame)) : line(frame));
      if (i == waiter && thread.lockWait() != null) {
        lockWait(thread, thread.lockWait(), locks.awaited());
      }
      for (int monitor = 0; monitor < frame.monitors().size(); monitor++) {
        text.append("\t- locked ").append(locks.held(i, monitor)).append('\n');
      }
    }
  }

  private static String line(StackFrame frame) {
    Routine routine = frame.frame().routine();
    String line =
        switch (frame.frame().kind()) {
          case INTERPRETED, BASELINE, COMPILED, PRECOMPILED, INLINED, UNKNOWN_TIER ->
              "at "
                  + frame.frame().ownerInSource()
                  + (routine.owner().isEmpty() ? "" : frame.frame().runtime().memberSeparator())
                  + routine.name()
                  + "("
                  + source(frame)
                  + ")";
          case STUB -> "in " + routine.name() + " (VM stub)";
          case MARKER -> routine.name() + inlinedMethods(frame);
          default ->
              "in "
                  + (routine.name().isEmpty() ? address(frame.pc()) : routine.name())
                  + (routine.owner().isEmpty() ? "" : " (" + routine.owner() + ")");
        };
    return "\t" + SafeText.of(line) + "\n";
  }

  private static String inlinedMethods(StackFrame frame) {
    List<String> names = InlinedCode.methodNames(frame.frame());
    return names.isEmpty() ? "" : " perhaps " + String.join(", ", names);
  }

  private static String source(StackFrame frame) {
    String file = frame.frame().routine().sourceFile();
    if (frame.isNativeMethod()) {
      return "Native Method";
    }
    if (file.isEmpty()) {
      return "Unknown Source";
    }
    return frame.frame().line() > 0 ? file + ":" + frame.frame().line() : file;
  }

  private void lockWait(DumpedThread thread, LockWait wait, String lock) {
    String line =
        switch (wait.kind()) {
          case ENTER -> "waiting to lock " + lock;
          case NOTIFICATION -> "waiting on " + lock;
          case REENTER -> "waiting to re-lock in wait() " + lock;
          case PARK -> "parking to wait for  " + lock;
          case INITIALIZATION -> "waiting " + onInitialization(wait);
        };
    text.append("\t- ").append(line).append('\n');
    if (wait.owner() != null) {
      text.append("\t- ")
          .append(ownedBy(wait))
          .append(owner(wait.owner(), contention.blockerOf(thread)));
      text.append('\n');
    }
  }

  private static String owner(LockWait.Owner owner, @Nullable DumpedThread dumped) {
    if (owner.threadAddress() == 0 && owner.id() == 0) {
      return "an unknown thread, such as a virtual one that is not mounted";
    }
    String name = owner.name() == null && dumped != null ? dumped.name() : owner.name();
    return (name == null || name.isEmpty() ? "thread" : quoted(name))
        + (owner.id() == 0 ? "" : " #" + owner.id())
        + (owner.threadAddress() == 0 ? ", which has ended, or is virtual and not mounted" : "");
  }

  private void locks(String heading, List<LockObject> locks) {
    text.append(locks.isEmpty() ? "" : "\n   " + heading + "\n");
    locks.forEach(lock -> text.append("\t- ").append(lock(lock)).append('\n'));
  }
}
