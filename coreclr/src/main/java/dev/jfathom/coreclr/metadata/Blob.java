package dev.jfathom.coreclr.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.memory.MemoryReader;

/** Reads the values of one entry of the blob heap in order. Past its end, every value is 0. */
final class Blob {
  private final MemoryReader memory;
  private long at;
  private long end;

  /** The entry starts with its length, and is cut off at the limit. */
  Blob(MemoryReader memory, long address, long limit) {
    this.memory = memory;
    at = address;
    end = limit;
    int length = unsigned();
    end = Math.min(limit, at + length);
  }

  boolean hasMore() {
    return at < end;
  }

  int u8() {
    return hasMore() ? memory.u8(at++) : 0;
  }

  /** A compressed integer: its top bits say whether it takes one, two or four bytes. */
  int unsigned() {
    int first = u8();
    if (first < 0x80) {
      return first;
    }
    return first < 0xc0
        ? (first & 0x3f) << 8 | u8()
        : (first & 0x1f) << 24 | u8() << 16 | u8() << 8 | u8();
  }

  /** A compressed integer whose sign has been rotated into its lowest bit. */
  int signed() {
    long start = at;
    int rotated = unsigned();
    int bits = at - start <= 1 ? 6 : at - start == 2 ? 13 : 28;
    return (rotated >> 1) - ((rotated & 1) << bits);
  }

  /** The remaining bytes as text, or as many of them as the limit allows. */
  String text(int limit) {
    byte[] bytes = memory.bytes(at, Math.clamp(end - at, 0, limit));
    return bytes == null ? "" : new String(bytes, UTF_8);
  }
}
