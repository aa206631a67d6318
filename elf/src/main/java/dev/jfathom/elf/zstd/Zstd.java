package dev.jfathom.elf.zstd;

import java.nio.BufferOverflowException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.DataFormatException;

/** Frames and their blocks (RFC 8878, 3.1). */
public final class Zstd {
  private static final int MAGIC = 0xfd2fb528;
  private static final int SKIPPABLE_MAGIC = 0x184d2a50;
  private static final int SKIPPABLE_MASK = ~0xf;

  // A frame's descriptor: | size of the content size: 2 | single segment | 2 | checksum | id: 2 |
  private static final int SINGLE_SEGMENT = 0x20;
  private static final int HAS_CHECKSUM = 0x04;
  private static final int DICTIONARY_ID = 0x03;

  private static final int RAW = 0;
  private static final int REPEATED_BYTE = 1;
  private static final int COMPRESSED = 2;

  /**
   * The most blocks that are decoded. It bounds the work, since each block can need new tables. A
   * block holds up to 128 KiB.
   */
  private static final int MAX_BLOCKS = 1 << 13;

  private final ByteBuffer in;
  private final ByteBuffer out;
  private int blocks;

  private Zstd(byte[] packed, int size) {
    in = ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN);
    out = ByteBuffer.allocate(size);
  }

  /**
   * Decompresses a sequence of frames. The caller bounds the size.
   *
   * @throws DataFormatException if they are damaged, or do not hold exactly that many bytes
   */
  public static byte[] decompress(byte[] packed, int size) throws DataFormatException {
    Zstd zstd = new Zstd(packed, size);
    try {
      while (zstd.in.hasRemaining()) {
        zstd.frame();
      }
    } catch (BufferUnderflowException | BufferOverflowException | IndexOutOfBoundsException e) {
      throw new DataFormatException("a length or an index is out of range");
    }
    require(!zstd.out.hasRemaining(), "the content is too short");
    return zstd.out.array();
  }

  private void frame() throws DataFormatException {
    int magic = in.getInt();
    if ((magic & SKIPPABLE_MASK) == SKIPPABLE_MAGIC) {
      take(in, in.getInt());
      return;
    }
    require(magic == MAGIC, "not a Zstandard frame");
    int descriptor = number(in, 1);
    require((descriptor & DICTIONARY_ID) == 0, "a dictionary is needed");
    // The sizes of the window and the content are not needed, since all output is kept.
    boolean hasWindow = (descriptor & SINGLE_SEGMENT) == 0;
    int sizeFlag = descriptor >> 6;
    take(in, (hasWindow ? 1 : 0) + (sizeFlag == 0 && hasWindow ? 0 : 1 << sizeFlag));

    Literals literals = new Literals();
    Sequences sequences = new Sequences(out);
    for (boolean isLast = false; !isLast; ) {
      require(++blocks <= MAX_BLOCKS, "too many blocks");
      int header = number(in, 3);
      isLast = (header & 1) != 0;
      int size = header >> 3;
      switch (header >> 1 & 3) {
        case RAW -> out.put(take(in, size));
        case REPEATED_BYTE -> out.put(repeated(in.get(), size));
        case COMPRESSED -> {
          ByteBuffer block = take(in, size);
          sequences.execute(literals.read(block), block);
        }
        default -> throw new DataFormatException("unknown type of block");
      }
    }
    take(in, (descriptor & HAS_CHECKSUM) == 0 ? 0 : Integer.BYTES);
  }

  /** The next bytes, as a buffer of their own. */
  static ByteBuffer take(ByteBuffer from, int count) {
    ByteBuffer part = from.slice(from.position(), count);
    from.position(from.position() + count);
    return part;
  }

  /** An unsigned little-endian number of up to three bytes. */
  static int number(ByteBuffer from, int bytes) {
    int value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= Byte.toUnsignedInt(from.get()) << (Byte.SIZE * i);
    }
    return value;
  }

  static ByteBuffer repeated(byte value, int count) {
    byte[] bytes = new byte[count];
    Arrays.fill(bytes, value);
    return ByteBuffer.wrap(bytes);
  }

  /** The position of the highest bit that is set. */
  static int log2(int value) {
    return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(value);
  }

  static void require(boolean condition, String otherwise) throws DataFormatException {
    if (!condition) {
      throw new DataFormatException(otherwise);
    }
  }
}
