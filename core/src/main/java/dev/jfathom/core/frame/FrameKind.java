package dev.jfathom.core.frame;

/** What kind of code a frame was running. */
public enum FrameKind {
  INTERPRETED,
  /** Compiled quickly and with few optimisations, as by HotSpot's C1. */
  BASELINE,
  /** Any other compiled Java code, the wrappers of native methods included. */
  COMPILED,
  /** Compiled into its caller, so it has no stack frame of its own. */
  INLINED,
  /** Java code from a file that does not say how it ran. */
  JAVA,
  /** Code that the runtime generated and that belongs to no method. */
  STUB,
  NATIVE,
  /** Native code with a C++ name. */
  CPP,
  KERNEL,
  /** No code, but the class of what was allocated or waited for, named as in Java source. */
  CLASS,
  /** The class of an object that was too large for its thread's allocation buffer. */
  CLASS_OUTSIDE_BUFFER,
  /** No code, but a statement about the stack, such as {@code [guessed]}. */
  MARKER;

  public boolean isClass() {
    return this == CLASS || this == CLASS_OUTSIDE_BUFFER;
  }

  public boolean isJava() {
    return this == INTERPRETED
        || this == BASELINE
        || this == COMPILED
        || this == INLINED
        || this == JAVA;
  }
}
