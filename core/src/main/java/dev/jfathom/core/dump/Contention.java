package dev.jfathom.core.dump;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which thread waits for which. */
public final class Contention {
  private final List<DumpedThread> threads;
  private final Map<Long, DumpedThread> byAddress = new HashMap<>();
  private final Map<Long, List<LockWait>> waitsByOwner = new HashMap<>();

  public Contention(List<DumpedThread> threads) {
    this.threads = threads;
    for (DumpedThread thread : threads) {
      if (thread.java() != null) {
        byAddress.put(thread.java().address(), thread);
      }
      LockWait wait = thread.lockWait();
      if (wait != null && wait.owner() != null && wait.lock().isAvailable()) {
        waitsByOwner
            .computeIfAbsent(wait.owner().threadAddress(), _ -> new ArrayList<>())
            .add(wait);
      }
    }
  }

  /** The thread that holds what this one waits for; null if there is none in the dump. */
  public @Nullable DumpedThread blockerOf(DumpedThread thread) {
    LockWait wait = thread.lockWait();
    return wait == null || wait.owner() == null
        ? null
        : byAddress.get(wait.owner().threadAddress());
  }

  /** Whether a thread holds something that another waits for. */
  public boolean blocksOthers(DumpedThread owner) {
    return !waitsFor(owner).isEmpty();
  }

  /** The locks of java.util.concurrent that a thread holds and that others wait for. */
  public List<LockObject> synchronizersOf(DumpedThread owner) {
    return waitsFor(owner).stream()
        .filter(wait -> wait.kind() == LockWait.Kind.PARK)
        .map(LockWait::lock)
        .distinct()
        .toList();
  }

  /**
   * The contended monitors that a thread owns but that appear in none of its frames. It entered
   * them through JNI, in frames that are stored in the heap, or after its stack was read.
   */
  public List<LockObject> framelessMonitorsOf(DumpedThread owner) {
    List<StackFrame> frames = owner.stack() == null ? List.of() : owner.stack().frames();
    return waitsFor(owner).stream()
        .filter(wait -> wait.kind() == LockWait.Kind.ENTER || wait.kind() == LockWait.Kind.REENTER)
        .map(LockWait::lock)
        .distinct()
        .filter(lock -> frames.stream().noneMatch(frame -> frame.monitors().contains(lock)))
        .toList();
  }

  /** The cycles of threads in which each waits for the next. A thread is in at most one. */
  public List<List<DumpedThread>> cycles() {
    List<List<DumpedThread>> cycles = new ArrayList<>();
    Set<DumpedThread> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (DumpedThread start : threads) {
      List<DumpedThread> path = new ArrayList<>();
      DumpedThread next = start;
      while (next != null && seen.add(next)) {
        path.add(next);
        next = blockerOf(next);
      }
      int first = path.indexOf(next);
      if (first >= 0) {
        cycles.add(List.copyOf(path.subList(first, path.size())));
      }
    }
    return cycles;
  }

  private List<LockWait> waitsFor(DumpedThread owner) {
    return owner.java() == null
        ? List.of()
        : waitsByOwner.getOrDefault(owner.java().address(), List.of());
  }
}
