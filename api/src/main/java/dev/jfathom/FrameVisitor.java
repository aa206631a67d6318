package dev.jfathom;

/** Takes the frames of a {@link Snapshot}, innermost first. */
@FunctionalInterface
public interface FrameVisitor {
  /** Returns whether the walk should go on to the frame's caller. */
  boolean visit(Frame frame);
}
