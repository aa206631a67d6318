package dev.jfathom.core.dump;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Groups the threads that have the same stack. */
public final class SameStacks {
  private SameStacks() {}

  /**
   * Returns the groups, in the order of their first threads. Two threads are grouped if they have
   * the same state, the same lines, and locks with the same classes and owners. How a method was
   * compiled does not matter. A thread that others wait for gets a group of its own.
   */
  public static List<List<DumpedThread>> of(List<DumpedThread> threads, DumpOptions options) {
    Map<List<Object>, List<DumpedThread>> groups = new LinkedHashMap<>();
    Contention contention = new Contention(threads);
    for (DumpedThread thread : threads) {
      List<Object> key =
          contention.blocksOthers(thread) ? List.of(thread.os()) : key(thread, options);
      groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(thread);
    }
    return List.copyOf(groups.values());
  }

  private static List<Object> key(DumpedThread thread, DumpOptions options) {
    if (thread.stack() == null) {
      return List.of(thread.os());
    }
    ThreadStack stack = options.shown(thread.stack());
    List<Object> key = new ArrayList<>(List.of(stack.stopReason(), stack.guessed()));
    key.add(Arrays.asList(thread.java() == null ? null : thread.java().status()));
    key.add(stack.virtualDepth());
    LockWait wait = thread.lockWait();
    if (wait != null) {
      key.add(Arrays.asList(wait.kind(), wait.lock().type(), wait.owner()));
    }
    for (StackFrame frame : stack.frames()) {
      key.add(frame.frame().routine());
      key.add(frame.frame().routine().name().isEmpty() ? frame.pc() : frame.frame().line());
      frame.monitors().forEach(monitor -> key.add(monitor.type()));
    }
    return key;
  }
}
