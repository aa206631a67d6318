package dev.jfathom.process.inspect;

import dev.jfathom.core.dump.LockObject;
import dev.jfathom.core.dump.StackFrame;
import dev.jfathom.core.dump.ThreadStack;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.runtime.RuntimeThreads;
import dev.jfathom.core.walk.Positions;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.process.unwind.Unwinding;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Walks a snapshot, and describes each frame with its pc, its sp and the monitors that it holds.
 */
final class StackDescriber {
  /**
   * The least time between two rereads of the mappings, which are slow to read in a process with
   * many threads.
   */
  private static final long RECHECK_NANOS = 250_000_000;

  private final Unwinding unwinding;
  private final FrameTable frames;
  private final Positions positions = new Positions();
  private long recheckedNanos = System.nanoTime();
  private @Nullable RuntimeThreads threads;

  StackDescriber(Unwinding unwinding, FrameTable frames) {
    this.unwinding = unwinding;
    this.frames = frames;
  }

  void useThreads(@Nullable RuntimeThreads known) {
    threads = known;
  }

  /** Monitors are looked for only if the runtime's thread is given. */
  ThreadStack walk(StackSnapshot snapshot, boolean isLive, long managedThread) {
    if (isLive) {
      unwinding.targetAdvanced();
    }
    WalkedStack walked = unwinding.walk(snapshot, positions);
    if (isLive && !isSound(walked) && System.nanoTime() - recheckedNanos > RECHECK_NANOS) {
      // A library may have been loaded since.
      unwinding.refreshCode();
      recheckedNanos = System.nanoTime();
      walked = unwinding.walk(snapshot, positions);
    }
    List<StackFrame> described = describe(snapshot, walked, managedThread);
    return new ThreadStack(
        described,
        isLive ? walked.stopReason() : inCore(walked.stopReason()),
        walked.guessed(),
        walked.onVirtualThread() ? virtualDepth(described) : 0,
        walked.runtimeDepth() == 0 && isSound(walked)
            ? managedDepth(described)
            : walked.runtimeDepth());
  }

  private static boolean isSound(WalkedStack walked) {
    return walked.stopReason() == StopReason.ROOT && !walked.guessed();
  }

  /** The number of frames up to the outermost managed one, for a runtime that marks no root. */
  private static int managedDepth(List<StackFrame> stack) {
    int depth = stack.size();
    while (depth > 0 && !stack.get(depth - 1).frame().isManaged()) {
      depth--;
    }
    return depth;
  }

  private List<StackFrame> describe(
      StackSnapshot snapshot, WalkedStack walked, long managedThread) {
    List<StackFrame> described = new ArrayList<>(walked.depth());
    for (int host = 0; host < walked.depth(); host++) {
      Frame frame = frames.get(walked.frame(host));
      if (InlinedCode.isPartOfCaller(frame) && host < walked.depth() - 1) {
        continue;
      }
      int first = described.size();
      RuntimeThreads owner = frame.isManaged() ? threads : null;
      boolean isNative = owner != null && owner.isNativeMethod(snapshot, positions, host);
      List<List<LockObject>> monitors =
          owner == null || managedThread == 0
              ? List.of()
              : owner.locks().monitorsOf(managedThread, snapshot, positions, first, host);
      for (int i = first; i <= host; i++) {
        described.add(
            new StackFrame(
                frames.get(walked.frame(i)),
                positions.pc(i),
                positions.sp(i),
                isNative,
                monitors.isEmpty() ? List.of() : monitors.get(i - first)));
      }
    }
    return described;
  }

  /** Nothing exits or goes stale in a core, but it can seem so where memory is missing. */
  private static StopReason inCore(StopReason reason) {
    boolean unreadable = reason == StopReason.TARGET_EXITED || reason == StopReason.STALE_CODE;
    return unreadable ? StopReason.NOT_IN_CORE : reason;
  }

  private int virtualDepth(List<StackFrame> stack) {
    int depth = 0;
    while (depth < stack.size()
        && (threads == null || !threads.isCarrierFrame(stack.get(depth).frame()))) {
      depth++;
    }
    return depth;
  }
}
