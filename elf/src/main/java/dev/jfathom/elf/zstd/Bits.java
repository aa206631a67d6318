package dev.jfathom.elf.zstd;

import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;

/** A stream of bits that is read from its end, just below the highest bit that is set (4.1). */
final class Bits {
  private final ByteBuffer bytes;
  private int left;

  /** Consumes the rest of the buffer. */
  Bits(ByteBuffer stream) throws DataFormatException {
    bytes = Zstd.take(stream, stream.remaining());
    int last = Byte.toUnsignedInt(bytes.get(bytes.limit() - 1));
    Zstd.require(last != 0, "a bit stream has no end mark");
    left = Byte.SIZE * (bytes.limit() - 1) + Zstd.log2(last);
  }

  /** Up to 31 bits of a little-endian buffer, from a bit's index on. Bits outside it are 0. */
  static int at(ByteBuffer bytes, int firstBit, int count) {
    long window = 0;
    for (int i = (firstBit + count) >> 3; i >= firstBit >> 3; i--) {
      window = window << Byte.SIZE | (i >= 0 && i < bytes.limit() ? bytes.get(i) & 0xff : 0);
    }
    return (int) (window >> (firstBit & 7) & ((1L << count) - 1));
  }

  int peek(int count) {
    return at(bytes, left - count, count);
  }

  void skip(int count) {
    left -= count;
  }

  int read(int count) {
    skip(count);
    return at(bytes, left, count);
  }

  /** Whether more bits have been read than the stream has. */
  boolean isOverdrawn() {
    return left < 0;
  }

  void requireEnd() throws DataFormatException {
    Zstd.require(left == 0, "a bit stream has the wrong length");
  }
}
