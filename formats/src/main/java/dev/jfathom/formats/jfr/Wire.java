package dev.jfathom.formats.jfr;

/** The numbers that JFR's binary form gives a meaning. */
public final class Wire {
  /** The types of the two events that describe the others. */
  public static final int METADATA_EVENT = 0;

  public static final int CONSTANTS_EVENT = 1;

  /** The key that refers to no constant. */
  public static final int NO_KEY = 0;

  /** The first byte of a string. */
  public static final byte NULL_STRING = 0;

  public static final byte EMPTY_STRING = 1;
  public static final byte POOLED_STRING = 2;
  public static final byte UTF8_STRING = 3;
  public static final byte CHAR_STRING = 4;
  public static final byte LATIN1_STRING = 5;

  /** An integer is groups of seven bits, lowest first; a ninth byte is taken whole. */
  public static final int GROUP_BITS = 7;

  public static final int GROUP_MASK = 0x7f;
  public static final int MORE_GROUPS = 0x80;
  public static final int LAST_GROUP_SHIFT = 56;

  private Wire() {}
}
