package dev.jfathom.recorder.collect;

import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.core.walk.WalkedStack;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;

/** The stacks of the present slice. A walk's frames are added root first, above its marker. */
public final class Stacks {
  private final KernelFrames kernelFrames;
  private final boolean fullStack;
  private final Map<StopReason, Integer> incompleteMarkers = new EnumMap<>(StopReason.class);
  private final Function<StopReason, Integer> internMarker;
  private final KeptStack lent;
  private final LastPaths lastPaths = new LastPaths();
  private FrameTable frames;
  private StackTable stacks = new StackTable();

  public Stacks(FrameTable frames, boolean fullStack) {
    this.frames = frames;
    this.fullStack = fullStack;
    internMarker = reason -> this.frames.intern(Markers.incomplete(reason));
    kernelFrames = new KernelFrames(frames);
    lent = new KeptStack(frames, stacks, StackTable.EMPTY);
  }

  /** Hands over the stacks so far, and starts a new table. */
  public StackTable cut() {
    StackTable full = stacks;
    stacks = new StackTable();
    lastPaths.forget();
    return full;
  }

  /** Call right after a cut. */
  void useFrames(FrameTable fresh) {
    frames = fresh;
    incompleteMarkers.clear();
    kernelFrames.useFrames(fresh);
  }

  int intern(int tid, WalkedStack walked, long[] kernelChain, int kernelDepth) {
    return kernelFrames.push(stacks, internUser(tid, walked), kernelChain, kernelDepth);
  }

  private int internUser(int tid, WalkedStack walked) {
    int stack = StackTable.EMPTY;
    int depth = walked.depth();
    if (walked.stopReason() != StopReason.ROOT) {
      stack =
          stacks.push(stack, incompleteMarkers.computeIfAbsent(walked.stopReason(), internMarker));
    } else {
      stack = walked.guessed() ? stacks.push(stack, frames.intern(Markers.GUESSED)) : stack;
      depth = fullStack ? depth : depthFromManagedRoot(walked);
    }
    int all = walked.depth();
    return lastPaths.push(stacks, tid, stack, walked.framesFromRoot(), all - depth, all);
  }

  KeptStack keep(int stack) {
    return new KeptStack(frames, stacks, stack);
  }

  /** Like {@link #keep}, but the returned object is reused by the next call. */
  KeptStack lend(int stack) {
    return lent.set(frames, stacks, stack);
  }

  /**
   * Returns the stack's number in the present slice. A stack of an earlier slice is copied into
   * this one, so that it no longer keeps the old tables alive.
   */
  public int numberOf(KeptStack kept) {
    if (!kept.table.equals(stacks)) {
      IntArrayList innermostFirst = new IntArrayList();
      for (int at = kept.number; at != StackTable.EMPTY; at = kept.table.parent(at)) {
        int frame = kept.table.frame(at);
        innermostFirst.add(
            kept.frames.equals(frames) ? frame : frames.intern(kept.frames.get(frame)));
      }
      kept.set(frames, stacks, StackTable.EMPTY);
      while (!innermostFirst.isEmpty()) {
        kept.number = stacks.push(kept.number, innermostFirst.removeLast());
      }
    }
    return kept.number;
  }

  /** The stack with one more frame on top. */
  public KeptStack push(KeptStack stack, FrameKind kind, String name) {
    return keep(stacks.push(numberOf(stack), frames.intern(Frame.of(kind, Routine.named(name)))));
  }

  /** The stack without the frames above its innermost managed frame; unchanged if it has none. */
  public KeptStack upToManaged(KeptStack stack) {
    int at = numberOf(stack);
    while (at != StackTable.EMPTY && !frames.get(stacks.frame(at)).isManaged()) {
      at = stacks.parent(at);
    }
    return at == StackTable.EMPTY ? stack : keep(at);
  }

  /** A placeholder for a stack that is not known, labelled with the cause. */
  public KeptStack unsampled(String cause) {
    int root = stacks.push(StackTable.EMPTY, frames.intern(Markers.UNSAMPLED));
    return keep(stacks.push(root, frames.intern(Frame.marker(cause))));
  }

  FrameTable frames() {
    return frames;
  }

  /** Leaves out what called the thread's first managed frame, if it has one. */
  private int depthFromManagedRoot(WalkedStack walked) {
    for (int i = walked.depth() - 1; i >= 0; i--) {
      if (frames.get(walked.frame(i)).isManaged()) {
        return i + 1;
      }
    }
    return walked.depth();
  }
}
