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
  public ThreadStack fromJavaRoot() {
    if (javaDepth == 0) {
      return this;
    }
    List<StackFrame> kept = frames.subList(0, javaDepth);
    boolean hasGap = kept.stream().anyMatch(frame -> frame.frame().equals(Walker.GAP));
    return new ThreadStack(
        kept, hasGap ? StopReason.GAP : StopReason.ROOT, guessed, virtualDepth, javaDepth);
  }
}
