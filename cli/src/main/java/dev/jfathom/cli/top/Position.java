package dev.jfathom.cli.top;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.FrameNames;
import dev.jfathom.core.view.ViewOptions;
import java.util.List;
import java.util.Optional;

/**
 * Where a thread was when it was last seen.
 *
 * @param stack innermost first
 * @param current the name of the frame that says what it does
 * @param origin the innermost frame from outside the JDK; empty if that is the current one, or none
 * @param isInProgram whether any frame is from outside the JDK
 */
record Position(List<Frame> stack, String current, String origin, boolean isInProgram) {
  static final Position UNKNOWN = new Position(List.of(), "", "", false);

  static Position of(Profile slice, int stack, ViewOptions options) {
    List<Frame> telling = Stacks.frames(slice, Stacks.withoutSystemFrames(slice, stack));
    if (telling.isEmpty() || telling.getLast().equals(Markers.UNSAMPLED)) {
      return UNKNOWN;
    }
    boolean isMarked = telling.size() > 1 && InlinedCode.is(telling.getFirst());
    telling = isMarked ? telling.subList(1, telling.size()) : telling;
    Optional<Frame> origin =
        Stacks.isProgram(telling.getFirst())
            ? Optional.empty()
            : telling.stream().filter(Stacks::isProgram).findFirst();
    return new Position(
        Stacks.frames(slice, stack),
        FrameNames.full(telling.getFirst(), options) + (isMarked ? " " + InlinedCode.NAME : ""),
        origin.map(frame -> FrameNames.full(frame, options)).orElse(""),
        origin.isPresent() || Stacks.isProgram(telling.getFirst()));
  }
}
