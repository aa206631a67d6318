package dev.jfathom.core.frame;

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
}
