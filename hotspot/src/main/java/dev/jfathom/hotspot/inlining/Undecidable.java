package dev.jfathom.hotspot.inlining;

import org.jspecify.annotations.Nullable;

/** Ends the analysis of a method whose tables or bytecodes are not valid, or exceed a bound. */
final class Undecidable extends RuntimeException {
  private static final long serialVersionUID = 1;

  private Undecidable() {
    super(null, null, false, false);
  }

  static void unless(boolean condition) {
    if (!condition) {
      throw new Undecidable();
    }
  }

  static <T> T ifNull(@Nullable T value) {
    if (value == null) {
      throw new Undecidable();
    }
    return value;
  }
}
