package dev.jfathom.elf.cfi;

import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ByteReader;
import dev.jfathom.elf.file.MalformedElfException;

/**
 * What CIEs and FDEs have in common. Positions count from the start of the section.
 *
 * @param ciePosition {@link #NO_CIE} if the entry is a CIE itself
 */
record Entry(long ciePosition, long body, long end, Form form) {
  /** How an FDE points to its CIE. */
  enum Form {
    /** By the distance back to the CIE. In a CIE, that field is 0. */
    EH_FRAME,
    /** By the CIE's position. In a CIE, that field has all bits set. */
    DEBUG_FRAME
  }

  private static final long DEBUG_CIE_ID = 0xffff_ffffL;
  private static final long NO_CIE = Long.MIN_VALUE;
  private static final long LENGTH_FOLLOWS = 0xffff_ffffL;

  /** The longest entry in bytes, which bounds the time that finding one rule can take. */
  private static final int MAX_LENGTH = 1 << 20;

  static Entry read(ByteRange frames, long position, Form form) {
    ByteReader in = new ByteReader(frames, position);
    long length = in.u32();
    if (length == LENGTH_FOLLOWS) {
      length = in.u64();
    }
    if (length < Integer.BYTES || length > MAX_LENGTH) {
      throw new MalformedElfException("an unwind entry of impossible length");
    }
    long start = in.position();
    long pointer = in.u32();
    long cie =
        form == Form.EH_FRAME
            ? (pointer == 0 ? NO_CIE : start - pointer)
            : (pointer == DEBUG_CIE_ID ? NO_CIE : pointer);
    return new Entry(cie, in.position(), start + length, form);
  }

  boolean isCie() {
    return ciePosition == NO_CIE;
  }
}
