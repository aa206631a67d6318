package dev.jfathom.coreclr.code;

import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.coreclr.type.Method;
import dev.jfathom.pe.RuntimeFunction;
import org.jspecify.annotations.Nullable;

/** What is at a pc. */
public sealed interface Code {
  /** Code with no unwind codes, which pushes a few words at most and then jumps. */
  record Stub(String name) implements Code {}

  /**
   * The body of a method, or one of its funclets. A funclet is an exception handler or a filter,
   * compiled as a function of its own.
   *
   * @param start of the method's body, which comes before its funclets
   * @param method null if its name cannot be read
   * @param ilOffsets null if they cannot be read
   */
  record Function(
      RuntimeFunction range,
      long start,
      @Nullable Method method,
      FrameKind tier,
      @Nullable IlOffsets ilOffsets)
      implements Code {}
}
