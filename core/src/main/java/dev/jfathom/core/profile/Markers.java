package dev.jfathom.core.profile;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.walk.StopReason;
import java.util.BitSet;
import java.util.Optional;

/** The outermost frames that say how far a stack can be trusted. A complete stack has none. */
public final class Markers {
  /** The stack reached its root only by scanning. */
  public static final Frame GUESSED = Frame.marker("[guessed]");

  /** Represents CPU time that produced no sample. Its only callee names the likely cause. */
  public static final Frame UNSAMPLED = Frame.marker("[unsampled]");

  private static final String INCOMPLETE = "[incomplete: ";

  private Markers() {}

  public static Frame incomplete(StopReason reason) {
    return Frame.marker(INCOMPLETE + reason.description() + "]");
  }

  /**
   * The part of a stack that ends in its {@link InlinedCode} marker, or {@link StackTable#EMPTY} if
   * it has none. The marker's callees are never managed frames.
   */
  public static int upToInlinedCode(Profile profile, int stack) {
    for (int at = stack; at != StackTable.EMPTY; at = profile.stacks().parent(at)) {
      Frame frame = profile.frames().get(profile.stacks().frame(at));
      if (frame.isManaged() || InlinedCode.is(frame)) {
        return frame.isManaged() ? StackTable.EMPTY : at;
      }
    }
    return StackTable.EMPTY;
  }

  /** The stacks that start with {@link #UNSAMPLED}. */
  public static BitSet unsampledStacks(Profile profile) {
    StackTable stacks = profile.stacks();
    BitSet unsampled = new BitSet();
    for (int stack = StackTable.EMPTY + 1; stack < stacks.size(); stack++) {
      int parent = stacks.parent(stack);
      if (parent == StackTable.EMPTY
          ? profile.frames().get(stacks.frame(stack)).equals(UNSAMPLED)
          : unsampled.get(parent)) {
        unsampled.set(stack);
      }
    }
    return unsampled;
  }

  /** The reason in an {@link #incomplete} marker; empty for any other frame. */
  public static Optional<String> incompleteReason(Frame frame) {
    String name = frame.routine().name();
    return frame.kind() == FrameKind.MARKER && name.startsWith(INCOMPLETE)
        ? Optional.of(name.substring(INCOMPLETE.length(), name.length() - 1))
        : Optional.empty();
  }
}
