package dev.jfathom.elf.cfi;

import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ByteReader;
import dev.jfathom.elf.file.MalformedElfException;

/**
 * What CIEs and FDEs have in common. Positions count from the start of {@code .eh_frame}.
 *
 * @param ciePosition {@link #NO_CIE} if the entry is a CIE itself
 */
record Entry(long ciePosition, long body, long end) {
  private static final long NO_CIE = Long.MIN_VALUE;
  private static final long LENGTH_FOLLOWS = 0xffff_ffffL;

  /** Bounds the time that one rule can take. */
  private static final int MAX_LENGTH = 1 << 20;

  static Entry read(ByteRange frames, long position) {
    ByteReader in = new ByteReader(frames, position);
    long length = in.u32();
    if (length == LENGTH_FOLLOWS) {
      length = in.u64();
    }
    if (length < Integer.BYTES || length > MAX_LENGTH) {
      throw new MalformedElfException("an unwind entry of impossible length");
    }
    long start = in.position();
    long distanceToCie = in.u32();
    return new Entry(
        distanceToCie == 0 ? NO_CIE : start - distanceToCie, in.position(), start + length);
  }

  boolean isCie() {
    return ciePosition == NO_CIE;
  }
}
