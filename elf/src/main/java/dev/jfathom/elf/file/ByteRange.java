package dev.jfathom.elf.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Untrusted bytes. Reading outside them throws {@link MalformedElfException}. */
public final class ByteRange {
  private final ByteBuffer bytes;
  private final int wordSize;

  ByteRange(ByteBuffer bytes, int wordSize) {
    this.bytes = bytes.order(ByteOrder.LITTLE_ENDIAN);
    this.wordSize = wordSize;
  }

  public static ByteRange of(byte[] bytes, int wordSize) {
    return new ByteRange(ByteBuffer.wrap(bytes), wordSize);
  }

  public int size() {
    return bytes.limit();
  }

  public int wordSize() {
    return wordSize;
  }

  public int u8(long at) {
    return bytes.get(checked(at, Byte.BYTES)) & 0xff;
  }

  public int u16(long at) {
    return bytes.getShort(checked(at, Short.BYTES)) & 0xffff;
  }

  public long u32(long at) {
    return Integer.toUnsignedLong(bytes.getInt(checked(at, Integer.BYTES)));
  }

  long u64(long at) {
    return bytes.getLong(checked(at, Long.BYTES));
  }

  public long word(long at) {
    return wordSize == Long.BYTES ? u64(at) : u32(at);
  }

  public ByteRange slice(long at, long length) {
    return new ByteRange(bytes.slice(checked(at, length), (int) length), wordSize);
  }

  /** A copy on the heap; the caller bounds the size. */
  public byte[] toArray() {
    byte[] copy = new byte[size()];
    bytes.get(0, copy);
    return copy;
  }

  /** A C string, cut at the limit. */
  public String string(long at, int limit) {
    int length = 0;
    while (length < limit && u8(at + length) != 0) {
      length++;
    }
    return new String(slice(at, length).toArray(), UTF_8);
  }

  /** Whether these bytes are found at the position. */
  public boolean matches(long at, byte[] expected) {
    if (at < 0 || at > size() - expected.length) {
      return false;
    }
    for (int i = 0; i < expected.length; i++) {
      if (bytes.get((int) at + i) != expected[i]) {
        return false;
      }
    }
    return true;
  }

  private int checked(long at, long length) {
    if (at < 0 || length < 0 || at > bytes.limit() - length) {
      throw new MalformedElfException("read past the end of a table");
    }
    return (int) at;
  }
}
