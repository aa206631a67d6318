package dev.jfathom.core.dump;

import dev.jfathom.core.walk.StopReason;
import dev.jfathom.core.walk.Walker;
import java.util.List;

/**
 * The frames of a thread, innermost first, and how far to trust them.
 *
 * @param guessed whether the root was reached by scanning, so that frames may be wrong
 * @param virtualDepth how many of the frames are those of a mounted virtual thread
 * @param javaDepth how many frames there are up to the thread's first Java frame; 0 if the walk did
 *     not get past such a frame
 */
public record ThreadStack(
    List<StackFrame> frames,
    StopReason stopReason,
    boolean guessed,
    int virtualDepth,
    int javaDepth) {
  public ThreadStack {
    frames = List.copyOf(frames);
  }

  /** Without the launcher's and the VM's frames below the first Java frame. */
  ThreadStack fromJavaRoot() {
    if (javaDepth == 0) {
      return this;
    }
    List<StackFrame> kept = frames.subList(0, javaDepth);
    boolean hasGap = kept.stream().anyMatch(frame -> frame.frame().equals(Walker.GAP));
    return new ThreadStack(
        kept, hasGap ? StopReason.GAP : StopReason.ROOT, guessed, virtualDepth, javaDepth);
  }

  /**
   * Keeps only the Java frames. A gap hides only native frames, so it no longer counts as a
   * failure.
   */
  ThreadStack javaOnly() {
    List<StackFrame> kept = javaFrames(frames);
    return new ThreadStack(
        kept,
        javaDepth > 0 || stopReason == StopReason.GAP ? StopReason.ROOT : stopReason,
        guessed,
        javaFrames(frames.subList(0, virtualDepth)).size(),
        javaDepth > 0 ? kept.size() : 0);
  }

  /** The index of the innermost Java frame; -1 if there is none. */
  public int firstJavaFrame() {
    for (int i = 0; i < frames.size(); i++) {
      if (frames.get(i).frame().isManaged()) {
        return i;
      }
    }
    return -1;
  }

  /** The same stack with its frames replaced by a list of the same length. */
  public ThreadStack withFrames(List<StackFrame> others) {
    return new ThreadStack(others, stopReason, guessed, virtualDepth, javaDepth);
  }

  private static List<StackFrame> javaFrames(List<StackFrame> frames) {
    return frames.stream().filter(frame -> frame.frame().isManaged()).toList();
  }
}
