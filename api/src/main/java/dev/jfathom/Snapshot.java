package dev.jfathom;

import static java.util.Objects.requireNonNull;

import dev.jfathom.core.dump.StackFrame;
import dev.jfathom.core.dump.ThreadStack;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.runtime.Runtimes;
import dev.jfathom.core.walk.StopReason;
import java.util.ArrayList;
import java.util.List;

/**
 * One thread's stack at one moment, innermost frame first.
 *
 * <p>Its frames are resolved as it is taken, before the JVM can free their code. So it can be
 * walked at any later time and from any thread, even after the target has exited or been closed.
 * Immutable.
 */
public final class Snapshot implements Capture {
  /** How far a stack can be trusted. Unless it is complete, its last frame is a marker. */
  public enum Status {
    /** Every frame was unwound without guessing, down to the start of the thread. */
    COMPLETE,
    /** The start was reached only by scanning the stack, so frames may be missing or wrong. */
    GUESSED,
    /** Frames are missing. The marker says why, as {@code [incomplete: unknown code]}. */
    INCOMPLETE
  }

  private final TargetThread thread;
  private final Status status;
  private final List<Frame> frames;

  /** Leaves out the given number of innermost frames. */
  Snapshot(TargetThread thread, ThreadStack stack, int skipped) {
    this.thread = thread;
    List<StackFrame> kept = new ArrayList<>(stack.frames().subList(skipped, stack.frames().size()));
    if (stack.guessed()) {
      status = Status.GUESSED;
      kept.add(marker(Markers.GUESSED));
    } else if (stack.stopReason() != StopReason.ROOT) {
      status = Status.INCOMPLETE;
      kept.add(marker(Markers.incomplete(stack.stopReason())));
    } else {
      status = Status.COMPLETE;
    }
    frames = classify(kept);
  }

  @Override
  public TargetThread thread() {
    return thread;
  }

  /** Returns this snapshot. */
  @Override
  public Snapshot orElseThrow() {
    return this;
  }

  /** Returns how far the stack can be trusted. */
  public Status status() {
    return status;
  }

  /**
   * Gives the frames to a visitor, until it returns false.
   *
   * @return the number of frames that it was given
   */
  public int walk(Inlining inlining, FrameVisitor visitor) {
    boolean skipsInlined = requireNonNull(inlining) == Inlining.SKIP;
    requireNonNull(visitor);
    int visited = 0;
    for (Frame frame : frames) {
      if (!(skipsInlined && frame.isInlined())) {
        visited++;
        if (!visitor.visit(frame)) {
          break;
        }
      }
    }
    return visited;
  }

  /** Returns the frames that a whole walk gives. The list cannot be changed. */
  public List<Frame> frames(Inlining inlining) {
    List<Frame> walked = new ArrayList<>();
    walk(inlining, walked::add);
    return List.copyOf(walked);
  }

  /** Returns the number of frames that a whole walk gives. */
  public int frameCount(Inlining inlining) {
    return walk(inlining, _ -> true);
  }

  /** Returns the thread and all its frames, a line each. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(thread.toString());
    frames.forEach(frame -> text.append("\n\tat ").append(frame));
    return text.toString();
  }

  private static StackFrame marker(dev.jfathom.core.frame.Frame frame) {
    return new StackFrame(frame, 0, 0, false, List.of());
  }

  /** Works inwards from the outermost frame, since an inlined frame has the tier of its caller. */
  private static List<Frame> classify(List<StackFrame> stack) {
    List<Frame> classified = new ArrayList<>();
    Frame.Tier tier = Frame.Tier.NONE;
    for (StackFrame frame : stack.reversed()) {
      tier =
          switch (frame.frame().kind()) {
            case INTERPRETED -> Frame.Tier.INTERPRETED;
            case BASELINE -> Frame.Tier.BASELINE;
            case COMPILED -> Frame.Tier.OPTIMIZED;
            case PRECOMPILED -> Frame.Tier.PRECOMPILED;
            case INLINED -> tier;
            default -> Frame.Tier.NONE;
          };
      classified.add(new Frame(frame, kindOf(frame), tier));
    }
    return classified.reversed();
  }

  private static Frame.Kind kindOf(StackFrame frame) {
    FrameKind kind = frame.frame().kind();
    return switch (kind) {
      case NATIVE, CPP ->
          Runtimes.withLibrary(frame.frame().routine().owner()) != null
              ? Frame.Kind.VM
              : Frame.Kind.NATIVE;
      case STUB -> Frame.Kind.STUB;
      default -> {
        if (frame.frame().isJava()) {
          yield Frame.Kind.JAVA;
        }
        yield frame.frame().isManaged() ? Frame.Kind.MANAGED : Frame.Kind.MARKER;
      }
    };
  }
}
