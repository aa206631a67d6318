package dev.jfathom.core.arch;

/**
 * A value in terms of a frame's registers and stack, packed in a long: a register plus an offset,
 * then up to two loads that each add an offset, as in {@code [[sp + 16] + 8] - 8}. What does not
 * fit that form is {@link #UNKNOWN}.
 *
 * <pre>
 * | offset 2: 16 | offset 1: 16 | offset 0: 24 | loads: 2 | base + 1: 6 |
 * </pre>
 */
public final class Expression {
  public static final long UNKNOWN = 0;

  /** Bases from this number up are not registers, but placeholders for realigned stack pointers. */
  private static final int FIRST_OPAQUE_BASE = 48;

  private static final int OPAQUE_BASES = 15;
  private static final int BASE_MASK = 0x3f;
  private static final int LOADS_SHIFT = 6;
  private static final int MAX_LOADS = 2;
  private static final int[] OFFSET_SHIFTS = {8, 32, 48};
  private static final int[] OFFSET_BITS = {24, 16, 16};

  private Expression() {}

  public static long register(int register) {
    return register + 1L;
  }

  /** A placeholder for an unknown value. It can still be compared and have offsets added to it. */
  static long opaque(int serial) {
    return register(FIRST_OPAQUE_BASE + serial % OPAQUE_BASES);
  }

  public static long plus(long expression, long addend) {
    int level = loads(expression);
    long sum = offset(expression, level) + addend;
    int bits = OFFSET_BITS[level];
    if (expression == UNKNOWN || sum != sum << -bits >> -bits) {
      return UNKNOWN;
    }
    long field = ((1L << bits) - 1) << OFFSET_SHIFTS[level];
    return (expression & ~field) | ((sum << OFFSET_SHIFTS[level]) & field);
  }

  /** The word at an address. */
  public static long load(long address) {
    return address == UNKNOWN || loads(address) == MAX_LOADS
        ? UNKNOWN
        : address + (1 << LOADS_SHIFT);
  }

  /** The register that the expression starts from; -1 if it is unknown. */
  public static int base(long expression) {
    return (int) (expression & BASE_MASK) - 1;
  }

  public static int loads(long expression) {
    return (int) (expression >> LOADS_SHIFT) & 3;
  }

  /** What is added after this many loads. */
  public static long offset(long expression, int level) {
    // The field positions are hard-coded, because table lookups are too slow on this hot path.
    return level == 0 ? (int) expression >> 8 : (short) (expression >> (16 * (level + 1)));
  }
}
