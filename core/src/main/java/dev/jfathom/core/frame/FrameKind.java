package dev.jfathom.core.frame;

/**
 * The tier in which a runtime ran a method, or else what the frame is. The runtime itself is a
 * separate field of the {@link Frame}.
 */
public enum FrameKind {
  INTERPRETED,
  /** Compiled quickly and with few optimisations, as by HotSpot's C1. */
  BASELINE,
  /** Any other compiled method, the wrappers of native methods included. */
  COMPILED,
  /** Compiled before the program ran, as .NET's ReadyToRun code is. */
  PRECOMPILED,
  /** Compiled into its caller, so it has no stack frame of its own. */
  INLINED,
  /** A method whose tier is not known, as in a file that does not record it. */
  UNKNOWN_TIER,
  /** Code that the runtime generated and that belongs to no method. */
  STUB,
  NATIVE,
  /** Native code with a C++ name. */
  CPP,
  KERNEL,
  /** Not code, but the class of the object that was allocated or waited for, as in Java source. */
  CLASS,
  /** The class of an object that was too large for its thread's allocation buffer. */
  CLASS_OUTSIDE_BUFFER,
  /** Not code, but a remark about the stack, such as {@code [guessed]}. */
  MARKER;

  public boolean isClass() {
    return this == CLASS || this == CLASS_OUTSIDE_BUFFER;
  }

  /** Whether a frame of this kind belongs to a {@link FrameRuntime}. */
  public boolean hasRuntime() {
    return isTier() || this == STUB;
  }

  /** Whether it is one of the ways in which a runtime runs a method. */
  public boolean isTier() {
    return this == INTERPRETED
        || this == BASELINE
        || this == COMPILED
        || this == PRECOMPILED
        || this == INLINED
        || this == UNKNOWN_TIER;
  }
}
