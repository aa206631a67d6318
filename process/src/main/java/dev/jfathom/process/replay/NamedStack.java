package dev.jfathom.process.replay;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.core.walk.WalkedStack;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The outcome of a walk, in a form that can be kept, compared and printed.
 *
 * @param frames innermost first, without the addresses of functions, which fixtures do not record
 */
public record NamedStack(List<Frame> frames, StopReason stopReason, boolean guessed) {
  public static NamedStack of(WalkedStack walked, FrameTable table) {
    return new NamedStack(
        IntStream.range(0, walked.depth())
            .mapToObj(i -> table.get(walked.frame(i)).withoutAddress())
            .toList(),
        walked.stopReason(),
        walked.guessed());
  }

  /** Whether a profile would show the stack with no marker. */
  public boolean isComplete() {
    return stopReason == StopReason.ROOT && !guessed;
  }

  /** The first line of {@link #text()}. */
  public String top() {
    return frames.isEmpty() ? ending() : line(frames.getFirst());
  }

  /** A line for each frame, innermost first, and one for how the walk ended. */
  public String text() {
    StringBuilder text = new StringBuilder();
    frames.forEach(frame -> text.append(line(frame)).append('\n'));
    return text.append(ending()).append('\n').toString();
  }

  private String ending() {
    if (isComplete()) {
      return "[complete]";
    }
    Frame marker = stopReason == StopReason.ROOT ? Markers.GUESSED : Markers.incomplete(stopReason);
    return marker.routine().name();
  }

  /** As {@code inlined Chain.step:62 @9} or {@code native libc.so.6`malloc}. */
  private static String line(Frame frame) {
    Routine routine = frame.routine();
    String separator = routine.owner().isEmpty() ? "" : frame.runtime().memberSeparator();
    return frame.kindName()
        + " "
        + SafeText.of(routine.owner() + separator + routine.name())
        + (frame.line() > 0 ? ":" + frame.line() : "")
        + (frame.bytecodeIndex() >= 0 ? " @" + frame.bytecodeIndex() : "");
  }
}
