package dev.jfathom.formats.jfr;

/** The constants of JFR's binary encoding. */
public final class Wire {
  /** The type ids of the metadata event and the constant pool event. */
  public static final int METADATA_EVENT = 0;

  public static final int CONSTANTS_EVENT = 1;

  /** The key that refers to no constant. */
  public static final int NO_KEY = 0;

  /** The first byte of a string, which gives its encoding. */
  public static final byte NULL_STRING = 0;

  public static final byte EMPTY_STRING = 1;
  public static final byte POOLED_STRING = 2;
  public static final byte UTF8_STRING = 3;
  public static final byte CHAR_STRING = 4;
  public static final byte LATIN1_STRING = 5;

  /** Integers are varints: seven bits per byte, lowest first. A ninth byte uses all eight bits. */
  public static final int GROUP_BITS = 7;

  public static final int GROUP_MASK = 0x7f;
  public static final int MORE_GROUPS = 0x80;
  public static final int LAST_GROUP_SHIFT = 56;

  private Wire() {}
}
