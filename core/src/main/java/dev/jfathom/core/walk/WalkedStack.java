package dev.jfathom.core.walk;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The outcome of a walk: frame numbers, innermost first, and how far to trust them. Reusable. */
public final class WalkedStack {
  private int[] frames = new int[256];

  /** The frames from the root, if they are known in that order. It may be a {@link LastWalk}'s. */
  private int @Nullable [] fromRoot;

  private int[] reversed = {};
  private int depth;
  private int reusedFrames;
  private int runtimeDepth;
  private boolean guessed;
  private boolean onVirtualThread;
  private StopReason stopReason = StopReason.ROOT;

  public int depth() {
    return depth;
  }

  /** The frame's number in the frame table; index 0 is the innermost frame. */
  public int frame(int index) {
    return fromRoot == null ? frames[index] : fromRoot[depth - 1 - index];
  }

  /** The array whose first {@link #depth()} entries are the frames, outermost first. */
  public int[] framesFromRoot() {
    if (fromRoot == null) {
      reversed = reversed.length < depth ? new int[frames.length] : reversed;
      appendTo(reversed, 0, runtimeDepth);
    }
    return Objects.requireNonNull(fromRoot);
  }

  /** How many of the outermost frames were taken from the thread's last walk. */
  public int reusedFrames() {
    return reusedFrames;
  }

  public StopReason stopReason() {
    return stopReason;
  }

  /** Whether the root was reached by way of a guess, so that frames may be wrong. */
  public boolean guessed() {
    return guessed;
  }

  /**
   * Whether the frames are a virtual thread's. Reading its name and heap frames needs a suspension.
   */
  public boolean onVirtualThread() {
    return onVirtualThread;
  }

  /**
   * The number of frames up to the thread's first managed frame; 0 unless the walk went past it.
   */
  public int runtimeDepth() {
    return runtimeDepth;
  }

  /** Puts the frames after the outer ones that an array already has, and takes it as the whole. */
  void appendTo(int[] path, int outerFrames, int wholeRuntimeDepth) {
    int last = outerFrames + depth - 1;
    for (int i = 0; i < depth; i++) {
      path[last - i] = frames[i];
    }
    fromRoot = path;
    depth += outerFrames;
    reusedFrames = outerFrames;
    runtimeDepth = wholeRuntimeDepth;
  }

  void markRuntimeRoot() {
    runtimeDepth = depth;
  }

  void markOnVirtualThread() {
    onVirtualThread = true;
  }

  void clear() {
    fromRoot = null;
    reusedFrames = 0;
    cut(0, false);
  }

  /** Keeps only the innermost frames, which were found without guessing. */
  void cut(int keptDepth, boolean wasOnVirtualThread) {
    onVirtualThread = wasOnVirtualThread;
    depth = keptDepth;
    runtimeDepth = runtimeDepth > keptDepth ? 0 : runtimeDepth;
    guessed = false;
  }

  void add(int frameId) {
    if (depth == frames.length) {
      frames = Arrays.copyOf(frames, 2 * depth);
    }
    frames[depth++] = frameId;
  }

  void markGuessed() {
    guessed = true;
  }

  void end(StopReason reason) {
    stopReason = reason;
  }
}
