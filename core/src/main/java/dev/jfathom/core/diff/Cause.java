package dev.jfathom.core.diff;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.runtime.Runtimes;
import dev.jfathom.core.walk.StopReason;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Classifies a sample by how noisy its kind of work is. All causes but {@link #PROGRAM} come in
 * bursts, whose number and size can differ severalfold between identical runs.
 */
enum Cause {
  PROGRAM,
  COMPILER,
  COLLECTOR,
  /** A page fault, an interrupt or a context switch, whose cost depends on the host's state. */
  HOST,
  /** Time whose stack is not known, or only in part. It may belong to any method. */
  UNKNOWN;

  private static final Pattern HOST_FUNCTIONS =
      Pattern.compile(
          "page_fault|handle_mm_fault|sysvec_|irq(entry)?_exit|softirq|^__schedule$|^schedule$");

  /** Classifies a sample. The stack has its innermost frame first. */
  static Cause of(Event event, String thread, List<Frame> stack) {
    if (stack.isEmpty() || isUnknown(stack.getLast())) {
      return UNKNOWN;
    }
    if (event.kind() == Event.Kind.ALLOC || event.kind() == Event.Kind.LOCK) {
      return PROGRAM;
    }
    return switch (Runtimes.activityOf(thread, stack)) {
      case COMPILATION -> COMPILER;
      case GARBAGE_COLLECTION -> COLLECTOR;
      case APPLICATION -> stack.stream().anyMatch(Cause::isHosts) ? HOST : PROGRAM;
    };
  }

  /** A profiler's depth limit cuts the same stacks in every run, so it adds no noise. */
  private static boolean isUnknown(Frame outermost) {
    return outermost.equals(Markers.UNSAMPLED)
        || Markers.incompleteReason(outermost)
            .filter(reason -> !reason.equals(StopReason.DEPTH_LIMIT.description()))
            .isPresent();
  }

  private static boolean isHosts(Frame frame) {
    return frame.kind() == FrameKind.KERNEL
        && HOST_FUNCTIONS.matcher(frame.routine().name()).find();
  }
}
