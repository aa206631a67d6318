package dev.jfathom.hotspot.meta;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.MetadataLayout;

/**
 * Reads HotSpot's variable-length ints (UNSIGNED5). Byte i adds its value times 64^i, and a byte
 * below 192, or the fifth, is the last.
 */
public final class CompressedInts {
  private static final int FIRST_CONTINUING_BYTE = 192;
  private static final int BITS_PER_BYTE = 6;
  private static final int MAX_BYTES = 5;

  private final MemoryReader memory;
  private final int excludedBytes;
  private long position;

  public CompressedInts(MemoryReader memory, MetadataLayout layout, long position) {
    this.memory = memory;
    this.excludedBytes = layout.excludedBytes;
    this.position = position;
  }

  long position() {
    return position;
  }

  /** A plain byte. */
  public int nextByte() {
    return memory.u8(position++);
  }

  public int next() {
    int value = 0;
    for (int i = 0; i < MAX_BYTES; i++) {
      int part = nextByte();
      value += (part - excludedBytes) << (BITS_PER_BYTE * i);
      if (part < FIRST_CONTINUING_BYTE) {
        break;
      }
    }
    return value;
  }

  /** The sign is in the lowest bit. */
  int nextSigned() {
    int value = next();
    return (value >>> 1) ^ -(value & 1);
  }
}
