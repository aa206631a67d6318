package dev.jfathom.formats.dump;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.dump.DumpOptions;
import dev.jfathom.core.dump.DumpedThread;
import dev.jfathom.core.dump.LockObject;
import dev.jfathom.core.dump.LockWait;
import dev.jfathom.core.dump.ThreadStack;
import java.util.ArrayList;
import java.util.List;

/**
 * Prints the locks of a group of threads that are shown as one. The threads have locks of the same
 * classes in the same frames, but an address is printed only if it is the same for all of them.
 */
final class GroupLocks {
  private final List<ThreadStack> stacks = new ArrayList<>();
  private final List<LockWait> waits = new ArrayList<>();

  GroupLocks(List<DumpedThread> group, DumpOptions options) {
    for (DumpedThread thread : group) {
      if (thread.stack() != null) {
        stacks.add(options.shown(thread.stack()));
      }
      if (thread.lockWait() != null) {
        waits.add(thread.lockWait());
      }
    }
  }

  /** What the threads wait for, if they do. */
  String awaited() {
    return describe(waits.stream().map(LockWait::lock).toList());
  }

  /** One of the monitors of one of the frames that are shown. */
  String held(int frame, int monitor) {
    return describe(
        stacks.stream().map(stack -> stack.frames().get(frame).monitors().get(monitor)).toList());
  }

  private static String describe(List<LockObject> locks) {
    long objects = locks.stream().distinct().count();
    return objects == 1
        ? ThreadText.lock(locks.getFirst())
        : "<" + objects + " different objects> (a " + SafeText.of(locks.getFirst().type()) + ")";
  }
}
