package dev.jfathom.formats.jfr.read;

/** The start and the length of some bytes, packed in a long. Ranges compare as their starts do. */
final class Range {
  /** What a map gives for a missing key. Every value takes at least one byte. */
  static final long NONE = 0;

  private Range() {}

  static long of(int start, int length) {
    return (long) start << Integer.SIZE | length;
  }

  static int start(long range) {
    return (int) (range >>> Integer.SIZE);
  }

  static int length(long range) {
    return (int) range;
  }
}
