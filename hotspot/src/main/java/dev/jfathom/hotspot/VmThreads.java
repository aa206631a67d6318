package dev.jfathom.hotspot;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.dump.JavaThread;
import dev.jfathom.core.dump.JavaThread.Status;
import dev.jfathom.core.dump.LockObject;
import dev.jfathom.core.dump.LockWait;
import dev.jfathom.core.dump.Safepoint;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.RuntimeLocks;
import dev.jfathom.core.runtime.RuntimeThreads;
import dev.jfathom.core.walk.Positions;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.hotspot.continuation.ContinuationSaver;
import dev.jfathom.hotspot.layout.StateLayout;
import dev.jfathom.hotspot.layout.ThreadLayout;
import dev.jfathom.hotspot.lock.LockObjects;
import dev.jfathom.hotspot.lock.Monitors;
import dev.jfathom.hotspot.thread.JavaThreads;
import dev.jfathom.hotspot.thread.ThreadStates;
import dev.jfathom.hotspot.unwind.FrameConventions;
import dev.jfathom.hotspot.unwind.FrameMonitors;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The states and locks of the VM's threads. A thread is the address of its JavaThread. */
final class VmThreads implements RuntimeThreads, RuntimeLocks {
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
  private final Supplier<FrameMonitors> frames;
  private long awaitedMonitor;

  VmThreads(
      ThreadLayout threadLayout,
      FrameConventions conventions,
      LockObjects locks,
      Supplier<FrameMonitors> frames) {
    this.frames = frames;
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

  @Override
  public void listAgain() {
    memory.forget();
    threads.targetAdvanced();
    monitors.forgetThreads();
  }

  @Override
  public long find(int threadId) {
    return threads.find(threadId);
  }

  @Override
  public long find(int threadId, long sp) {
    long[] found = {threads.find(threadId)};
    if (stackEnd(found[0], sp) == 0) {
      threadLayout.forEachThread(
          memory, thread -> found[0] = stackEnd(thread, sp) == 0 ? found[0] : thread);
    }
    return found[0];
  }

  @Override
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

  @Override
  public long stackEnd(long thread, long sp) {
    return layout.isInStack(memory, thread, sp) ? layout.stackBase.read(memory, thread) : 0;
  }

  @Override
  public void complete(long thread, StackSnapshot snapshot) {
    memory.forget();
    long anchor = thread + layout.anchor;
    conventions.anchoredFrame(
        snapshot,
        memory.word(anchor + threadLayout.anchorSp),
        memory.word(anchor + threadLayout.anchorFp),
        memory.word(anchor + threadLayout.anchorPc),
        snapshot.landmark());
    readState(thread);
    if (continuations != null && states.carriesVirtualThread()) {
      continuations.save(thread, snapshot.saved());
    }
  }

  @Override
  public void observe(long thread) {
    memory.forget();
    readState(thread);
  }

  private void readState(long thread) {
    states.observe(thread);
    awaitedMonitor = layout.waitingMonitor.read(memory, thread);
  }

  @Override
  public long spOfWait(long thread) {
    memory.forget();
    long state = layout.threadState.read(memory, thread);
    // A thread that is still spinning for a monitor has the state "in VM", not "blocked".
    boolean waits = state == layout.stateBlocked || layout.pendingMonitor.read(memory, thread) != 0;
    return waits ? memory.word(thread + layout.anchor + threadLayout.anchorSp) : 0;
  }

  @Override
  public boolean runsManagedCode(long thread) {
    memory.forget();
    return layout.threadState.read(memory, thread) == layout.stateInJava;
  }

  @Override
  public long awaitedMonitor() {
    return awaitedMonitor;
  }

  /** Reacquiring a monitor after Object.wait also counts as contention. */
  @Override
  public @Nullable LockWait contention() {
    LockWait wait = states.contention();
    return wait == null && awaitedMonitor != 0 && states.status() == Status.BLOCKED
        ? new LockWait(
            LockWait.Kind.REENTER, locks.describe(monitors.objectOf(awaitedMonitor)), null)
        : wait;
  }

  @Override
  public boolean isOwned(long monitor) {
    memory.forget();
    return layout.monitorOwner.read(memory, monitor) != 0;
  }

  @Override
  public boolean hasVirtualThreads() {
    return continuations != null;
  }

  @Override
  public JavaThread describe() {
    return states.describe();
  }

  @Override
  public @Nullable Status status() {
    return states.status();
  }

  @Override
  public RuntimeLocks locks() {
    return this;
  }

  @Override
  public @Nullable LockWait lockWait(StackSnapshot stack) {
    return states.lockWait(stack);
  }

  @Override
  public List<List<LockObject>> monitorsOf(
      long thread, StackSnapshot snapshot, Positions positions, int first, int host) {
    return frames
        .get()
        .of(snapshot, positions, first, host, object -> monitors.holds(thread, object));
  }

  @Override
  public boolean isNativeMethod(StackSnapshot snapshot, Positions positions, int frame) {
    return frames.get().isNativeMethod(snapshot, positions, frame);
  }

  @Override
  public boolean isCarrierFrame(Frame frame) {
    return frame.routine().name().equals("enterSpecial")
        && frame.routine().owner().equals("jdk/internal/vm/Continuation");
  }

  @Override
  public boolean isSafepointWait(Frame frame) {
    return frame.routine().name().equals("SafepointSynchronize::block");
  }

  @Override
  public long heapEpoch() {
    memory.forget();
    long heap = memory.word(layout.heapAddress);
    return layout.isCollecting.read(memory, heap) != 0 ? -1 : layout.collections.read(memory, heap);
  }

  @Override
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
