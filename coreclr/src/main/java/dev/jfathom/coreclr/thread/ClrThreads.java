package dev.jfathom.coreclr.thread;

import dev.jfathom.core.dump.JavaThread;
import dev.jfathom.core.dump.LockWait;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.RuntimeLocks;
import dev.jfathom.core.runtime.RuntimeThreads;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.coreclr.layout.Layout;
import dev.jfathom.coreclr.type.MethodTables;
import org.jspecify.annotations.Nullable;

/** The states and locks of the runtime's threads. */
public final class ClrThreads implements RuntimeThreads, RuntimeLocks {
  // In a Thread's state.
  private static final int IS_BACKGROUND = 0x200;
  private static final int IS_WAITING = 0x2000000;

  private final MemoryReader memory;
  private final ThreadList threads;
  private final BlockingItems items;
  private final int stateAt;
  private long observed;
  private int state;
  private BlockingItems.@Nullable Wait wait;

  /** The reader must be for this object alone, which drops its cache. */
  public ClrThreads(MemoryReader memory, Layout layout, MethodTables types) {
    this.memory = memory;
    threads = new ThreadList(memory, layout, types);
    items = new BlockingItems(memory, layout, types);
    stateAt = layout.offset("Thread.State");
    threads.refresh();
  }

  public static boolean knowsLocksIn(Layout layout) {
    return BlockingItems.areKnownIn(layout);
  }

  @Override
  public void listAgain() {
    memory.forget();
    threads.refresh();
  }

  @Override
  public long find(int threadId) {
    return threads.find(threadId);
  }

  @Override
  public void observe(long thread) {
    memory.forget();
    observed = thread;
    state = memory.s32(thread + stateAt);
    wait = items.waitOf(thread);
  }

  @Override
  public JavaThread describe() {
    return new JavaThread(
        observed, threads.objectOf(observed, (state & IS_BACKGROUND) != 0), status(), false, null);
  }

  @Override
  public JavaThread.Status status() {
    if (wait != null) {
      return wait.kind() == LockWait.Kind.ENTER
          ? JavaThread.Status.BLOCKED
          : JavaThread.Status.IN_WAIT;
    }
    return (state & IS_WAITING) == 0 ? JavaThread.Status.RUNNABLE : JavaThread.Status.WAITING;
  }

  @Override
  public RuntimeLocks locks() {
    return this;
  }

  @Override
  public @Nullable LockWait lockWait(StackSnapshot stack) {
    return wait == null ? null : withOwner(wait);
  }

  @Override
  public @Nullable LockWait contention() {
    return wait == null || wait.kind() != LockWait.Kind.ENTER ? null : withOwner(wait);
  }

  private LockWait withOwner(BlockingItems.Wait found) {
    long owner = threads.find(found.ownerOsId());
    JavaThread.ThreadObject object = threads.objectOf(owner, false);
    return new LockWait(
        found.kind(),
        found.lock(),
        owner == 0
            ? null
            : new LockWait.Owner(
                owner, object == null ? 0 : object.id(), object == null ? null : object.name()));
  }
}
