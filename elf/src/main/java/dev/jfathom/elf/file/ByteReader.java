package dev.jfathom.elf.file;

/** Reads the fields of a {@link ByteRange} one after another. */
public final class ByteReader {
  private static final int LEB_BITS = 7;
  private static final int LEB_MORE = 0x80;

  private final ByteRange bytes;
  private long position;

  public ByteReader(ByteRange bytes, long position) {
    this.bytes = bytes;
    this.position = position;
  }

  public long position() {
    return position;
  }

  public void seek(long position) {
    this.position = position;
  }

  public void skip(long count) {
    position += count;
  }

  public boolean hasMore() {
    return position < bytes.size();
  }

  public int wordSize() {
    return bytes.wordSize();
  }

  public int u8() {
    return bytes.u8(advance(Byte.BYTES));
  }

  public int u16() {
    return bytes.u16(advance(Short.BYTES));
  }

  public long u32() {
    return bytes.u32(advance(Integer.BYTES));
  }

  public long u64() {
    return bytes.u64(advance(Long.BYTES));
  }

  public long word() {
    return bytes.word(advance(bytes.wordSize()));
  }

  public long uleb() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += LEB_BITS) {
      int group = u8();
      value |= (long) (group & ~LEB_MORE) << shift;
      if (group < LEB_MORE) {
        return value;
      }
    }
    throw new MalformedElfException("a LEB128 number has more than 64 bits");
  }

  public long sleb() {
    long start = position;
    long value = uleb();
    long unusedBits = Math.max(0, Long.SIZE - LEB_BITS * (position - start));
    return value << unusedBits >> unusedBits;
  }

  public ByteRange take(long length) {
    return bytes.slice(advance(length), length);
  }

  private long advance(long count) {
    position += count;
    return position - count;
  }
}
