package dev.jfathom.hotspot;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.dump.JavaThread.Status;
import dev.jfathom.core.dump.LockWait;
import dev.jfathom.core.dump.Safepoint;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.hotspot.continuation.ContinuationSaver;
import dev.jfathom.hotspot.layout.StateLayout;
import dev.jfathom.hotspot.layout.ThreadLayout;
import dev.jfathom.hotspot.lock.LockObjects;
import dev.jfathom.hotspot.lock.Monitors;
import dev.jfathom.hotspot.thread.JavaThreads;
import dev.jfathom.hotspot.thread.ThreadStates;
import dev.jfathom.hotspot.unwind.FrameConventions;
import org.jspecify.annotations.Nullable;

/** What the VM knows of threads that keep still. A thread is the address of its JavaThread. */
public final class VmThreads {
  // SafepointSynchronize::SynchronizeState
  private static final int SYNCHRONIZING = 1;
  private static final int SYNCHRONIZED = 2;

  private final MemoryReader memory;
  private final StateLayout layout;
  private final ThreadLayout threadLayout;
  private final FrameConventions conventions;
  private final JavaThreads threads;
  private final LockObjects locks;
  private final Monitors monitors;
  private final ThreadStates states;
  private final @Nullable ContinuationSaver continuations;
  private long awaitedMonitor;

  VmThreads(ThreadLayout threadLayout, FrameConventions conventions, LockObjects locks) {
    memory = locks.memory();
    layout = locks.layout();
    this.threadLayout = threadLayout;
    this.conventions = conventions;
    this.locks = locks;
    threads = new JavaThreads(memory, threadLayout, locks.heap());
    monitors = new Monitors(memory, layout, threadLayout, locks.heap());
    states = new ThreadStates(threads, monitors, locks);
    continuations =
        threadLayout.currentThreadObject == null
            ? null
            : new ContinuationSaver(memory, locks.heap(), threads);
  }

  /** Threads may have come and gone. */
  public void listAgain() {
    memory.forget();
    threads.targetAdvanced();
    monitors.forgetThreads();
  }

  /** By the id in the VM's own pid namespace; 0 if it is no Java thread. */
  public long find(int threadId) {
    return threads.find(threadId);
  }

  /** The same for an id that may be of another namespace: the owner of the stack has priority. */
  public long find(int threadId, long sp) {
    long[] found = {threads.find(threadId)};
    if (stackEnd(found[0], sp) == 0) {
      threadLayout.forEachThread(
          memory, thread -> found[0] = stackEnd(thread, sp) == 0 ? found[0] : thread);
    }
    return found[0];
  }

  /**
   * For registers with a pc alone, which is that of a C function that Java code has called: adds
   * the sp and fp that it was entered with. Any others stay as they are.
   */
  public void fillInCall(long thread, Registers registers) {
    if (registers.sp() == 0) {
      memory.forget();
      long anchor = thread + layout.anchor;
      conventions.calleeOfAnchor(
          memory.word(anchor + threadLayout.anchorSp),
          memory.word(anchor + threadLayout.anchorFp),
          memory.word(anchor + threadLayout.anchorPc),
          registers);
    }
  }

  /** The first address past a thread's stack; 0 if sp is not on that stack. */
  public long stackEnd(long thread, long sp) {
    return layout.isInStack(memory, thread, sp) ? layout.stackBase.read(memory, thread) : 0;
  }

  /**
   * For a thread that keeps still and whose stack has been copied: adds what is kept outside the
   * stack to the snapshot, and has {@link #states()} observe it.
   */
  public void complete(long thread, StackSnapshot snapshot) {
    memory.forget();
    long anchor = thread + layout.anchor;
    conventions.anchoredFrame(
        snapshot,
        memory.word(anchor + threadLayout.anchorSp),
        memory.word(anchor + threadLayout.anchorFp),
        memory.word(anchor + threadLayout.anchorPc),
        snapshot.landmark());
    observe(thread);
    if (continuations != null && states.carriesVirtualThread()) {
      continuations.save(thread, snapshot.saved());
    }
  }

  /** Has {@link #states()} observe a thread that may be running. */
  public ThreadStates glanceAt(long thread) {
    memory.forget();
    observe(thread);
    return states;
  }

  private void observe(long thread) {
    states.observe(thread);
    awaitedMonitor = layout.waitingMonitor.read(memory, thread);
  }

  /**
   * The sp of the last Java frame of a thread that the VM counts as waiting, which it does until a
   * woken thread has run again; 0 for any other thread.
   */
  public long spOfWait(long thread) {
    memory.forget();
    long state = layout.threadState.read(memory, thread);
    // A thread that spins for a monitor is "in the VM" at first.
    boolean waits = state == layout.stateBlocked || layout.pendingMonitor.read(memory, thread) != 0;
    return waits ? memory.word(thread + layout.anchor + threadLayout.anchorSp) : 0;
  }

  /** Takes one read, and is true only while the thread runs generated code. */
  public boolean runsJavaCode(long thread) {
    memory.forget();
    return layout.threadState.read(memory, thread) == layout.stateInJava;
  }

  /** The monitor on which the thread that was last observed is in Object.wait; else 0. */
  public long awaitedMonitor() {
    return awaitedMonitor;
  }

  /**
   * The wait of the thread that was last observed for a lock that another holds; else null. Getting
   * a monitor back after Object.wait is such a wait.
   */
  public @Nullable LockWait contention() {
    LockWait wait = states.contention();
    return wait == null && awaitedMonitor != 0 && states.status() == Status.BLOCKED
        ? new LockWait(
            LockWait.Kind.REENTER, locks.describe(monitors.objectOf(awaitedMonitor)), null)
        : wait;
  }

  /** Takes one read. */
  public boolean isOwned(long monitor) {
    memory.forget();
    return layout.monitorOwner.read(memory, monitor) != 0;
  }

  public boolean hasVirtualThreads() {
    return continuations != null;
  }

  public ThreadStates states() {
    return states;
  }

  public Monitors monitors() {
    return monitors;
  }

  public LockObjects locks() {
    return locks;
  }

  /**
   * The same number as long as no collection stops the world, so that references stay true; -1
   * during one.
   */
  public long heapEpoch() {
    memory.forget();
    long heap = memory.word(layout.heapAddress);
    return layout.isCollecting.read(memory, heap) != 0 ? -1 : layout.collections.read(memory, heap);
  }

  public Safepoint safepoint() {
    if (heapEpoch() < 0) {
      return Safepoint.COLLECTING;
    }
    if (layout.safepointStateAddress == 0) {
      return Safepoint.UNKNOWN;
    }
    return switch (memory.s32(layout.safepointStateAddress)) {
      case SYNCHRONIZING -> Safepoint.REQUESTED;
      case SYNCHRONIZED -> Safepoint.REACHED;
      default -> Safepoint.NONE;
    };
  }
}
