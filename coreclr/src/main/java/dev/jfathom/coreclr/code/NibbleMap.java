package dev.jfathom.coreclr.code;

import dev.jfathom.core.memory.MemoryReader;

/**
 * Finds the start of the block that has an offset in a code heap. The map has a 32-bit word for
 * each 256 bytes. Each of its nibbles, the highest first, covers 32 bytes: 0 if no block starts in
 * them, and otherwise 1 plus the start's offset in units of 4 bytes.
 *
 * <p>From release 10 on, a word for 256 bytes that are all inside one block has that block's start
 * instead, and its lowest nibble is 9 plus the start's last four bits in units of 4 bytes.
 */
final class NibbleMap {
  static final long NONE = -1;

  private static final int BYTES_PER_WORD = 256;
  private static final int BYTES_PER_NIBBLE = 32;
  private static final int ALIGNMENT = 4;
  private static final int NIBBLE_BITS = 4;
  private static final int FIRST_POINTER = 9;

  /** Without pointers, the search goes back through the whole method, which is at most 16 MiB. */
  private static final int MAX_WORDS_BACK = 1 << 16;

  private NibbleMap() {}

  /** The last start at or before the offset, or {@link #NONE}. */
  static long startOf(MemoryReader memory, long map, long offset, boolean hasPointers) {
    long index = offset / BYTES_PER_WORD;
    long lowest = Math.max(0, index - (hasPointers ? 1 : MAX_WORDS_BACK));
    int failures = memory.failures();
    for (; index >= lowest && memory.failures() == failures; index--) {
      long word = memory.unsigned(map + index * Integer.BYTES, Integer.BYTES);
      if (hasPointers && (word & 0xf) >= FIRST_POINTER) {
        return (word & ~0xf) + ((word & 0xf) - FIRST_POINTER) * ALIGNMENT;
      }
      long bucket = (index + 1) * BYTES_PER_WORD - BYTES_PER_NIBBLE;
      for (; word != 0; word >>>= NIBBLE_BITS, bucket -= BYTES_PER_NIBBLE) {
        long start = bucket + ((word & 0xf) - 1) * ALIGNMENT;
        if ((word & 0xf) != 0 && start <= offset) {
          return start;
        }
      }
    }
    return NONE;
  }
}
