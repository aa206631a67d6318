package dev.jfathom.elf.cfi;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How to get one value of the calling frame: a base plus an offset, which is either the value or
 * the address where it is stored.
 *
 * @param base a register of the called frame, or one of the constants here
 */
record Recovery(int base, long offset, @Nullable Expression expression, boolean stored) {
  /** The canonical frame address: the stack pointer before the call. */
  static final int CFA = -1;

  static final int EXPRESSION = -2;
  static final int NOTHING = -3;

  /** The value is lost. */
  static final Recovery UNDEFINED = value(NOTHING, 0);

  static Recovery value(int base, long offset) {
    return new Recovery(base, offset, null, false);
  }

  static Recovery value(Expression expression) {
    return new Recovery(EXPRESSION, 0, expression, false);
  }

  static Recovery storedAtCfa(long offset) {
    return new Recovery(CFA, offset, null, true);
  }

  static Recovery storedAt(Expression expression) {
    return new Recovery(EXPRESSION, 0, expression, true);
  }

  boolean isSameAs(Recovery other) {
    return base == other.base
        && offset == other.offset
        && stored == other.stored
        && Objects.equals(expression, other.expression);
  }
}
