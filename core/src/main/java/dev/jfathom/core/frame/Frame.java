package dev.jfathom.core.frame;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One position in a routine.
 *
 * @param runtime {@link FrameRuntime#NONE} unless the kind {@linkplain FrameKind#hasRuntime has
 *     one}
 * @param kind the tier, for a runtime's method
 * @param line 0 if unknown
 * @param bytecodeIndex -1 if unknown
 */
public record Frame(
    FrameRuntime runtime, FrameKind kind, Routine routine, int line, int bytecodeIndex) {
  public Frame {
    if (kind.hasRuntime() == runtime.equals(FrameRuntime.NONE)) {
      throw new IllegalArgumentException("a frame of kind " + kind + " with " + runtime);
    }
  }

  /** A runtime's frame with no line or bytecode index. */
  public static Frame of(FrameRuntime runtime, FrameKind kind, Routine routine) {
    return new Frame(runtime, kind, routine, 0, -1);
  }

  /** A frame that belongs to no runtime: native code, the kernel, a class or a marker. */
  public static Frame of(FrameKind kind, Routine routine) {
    return of(FrameRuntime.NONE, kind, routine);
  }

  public static Frame marker(String name) {
    return of(FrameKind.MARKER, Routine.named(name));
  }

  /** Whether it is a method of some runtime, in any tier. A stub is not. */
  public boolean isManaged() {
    return kind.isTier();
  }

  /** Whether it is a Java method: its owner has slashes, and its signature is a JVM descriptor. */
  public boolean isJava() {
    return isManaged() && runtime.equals(FrameRuntime.JAVA);
  }

  /** The routine's owner as source code names it, such as {@code java.lang.Thread}. */
  public String ownerInSource() {
    return isJava() ? routine.owner().replace('/', '.') : routine.owner();
  }

  /** The kind in lower case, such as {@code inlined}. An unknown tier gives the runtime's name. */
  public String kindName() {
    return (kind == FrameKind.UNKNOWN_TIER ? runtime.name() : kind.name()).toLowerCase(Locale.ROOT);
  }

  /** The same routine at another position. */
  public Frame at(int otherLine, int otherBytecodeIndex) {
    return new Frame(runtime, kind, routine, otherLine, otherBytecodeIndex);
  }

  /** The same frame without its routine's {@link FunctionAddress}. */
  public Frame withoutAddress() {
    Routine names =
        new Routine(routine.owner(), routine.name(), routine.signature(), routine.sourceFile());
    return new Frame(runtime, kind, names, line, bytecodeIndex);
  }

  // Handwritten because C1 compiles a record's generated methods to slow code, and every new frame
  // is hashed.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Frame frame
        && kind == frame.kind
        && line == frame.line
        && bytecodeIndex == frame.bytecodeIndex
        && routine.equals(frame.routine)
        && runtime.equals(frame.runtime);
  }

  @Override
  public int hashCode() {
    int names = 31 * routine.owner().hashCode() + routine.name().hashCode();
    names += Long.hashCode(routine.start());
    return 31 * (31 * (31 * names + routine.signature().hashCode()) + bytecodeIndex) + line;
  }
}
