package dev.jfathom.core.frame;

import org.jspecify.annotations.Nullable;

/**
 * One position in a routine.
 *
 * @param line 0 if unknown
 * @param bytecodeIndex -1 if unknown
 */
public record Frame(FrameKind kind, Routine routine, int line, int bytecodeIndex) {
  /** A frame with no line or bytecode index. */
  public static Frame of(FrameKind kind, Routine routine) {
    return new Frame(kind, routine, 0, -1);
  }

  public static Frame marker(String name) {
    return of(FrameKind.MARKER, Routine.named(name));
  }

  // Written out because C1 compiles a record's own to slow code, and every new frame is hashed.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Frame frame
        && kind == frame.kind
        && line == frame.line
        && bytecodeIndex == frame.bytecodeIndex
        && routine.equals(frame.routine);
  }

  @Override
  public int hashCode() {
    int names = 31 * routine.owner().hashCode() + routine.name().hashCode();
    return 31 * (31 * (31 * names + routine.signature().hashCode()) + bytecodeIndex) + line;
  }
}
