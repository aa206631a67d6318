package dev.jfathom.core.memory;

/** An array at an address, with nothing readable around it. */
public final class ByteMemory implements Memory {
  private final long start;
  private final byte[] bytes;

  public ByteMemory(long start, byte[] bytes) {
    this.start = start;
    this.bytes = bytes;
  }

  @Override
  public int read(long address, byte[] into, int offset, int length) {
    long at = address - start;
    if (at < 0 || at >= bytes.length) {
      return 0;
    }
    int count = (int) Math.min(length, bytes.length - at);
    System.arraycopy(bytes, (int) at, into, offset, count);
    return count;
  }
}
