package dev.jfathom.coreclr.code;

import dev.jfathom.core.memory.MemoryReader;

/**
 * Finds an element of a ReadyToRun image's sparse array (vm/nativeformatreader.h). It has the
 * offset of each block of 16 elements, and a block is a binary tree over the bits of an index.
 */
final class SparseArray {
  private static final int BLOCK = 16;

  // A node has two flags, and above them the distance to its right child. Its left child follows
  // it. With neither flag it is a leaf, and has the index of the element that follows it.
  private static final int HAS_LEFT = 1;
  private static final int HAS_RIGHT = 2;
  private static final int FLAG_BITS = 2;

  private final MemoryReader memory;
  private long at;

  private SparseArray(MemoryReader memory, long at) {
    this.memory = memory;
    this.at = at;
  }

  /**
   * Returns the address of an element's data; 0 if there is none. An element starts with 0 if its
   * data follows, and otherwise with the distance back to equal data.
   */
  static long dataOf(MemoryReader memory, long array, int index) {
    SparseArray reader = new SparseArray(memory, array);
    if (!reader.moveTo(index)) {
      return 0;
    }
    long element = reader.at;
    long back = reader.number();
    return back == 0 ? reader.at : element - back;
  }

  private boolean moveTo(int index) {
    long header = number();
    if (index >= header >>> FLAG_BITS) {
      return false;
    }
    int width = 1 << Math.min(2, header & 3);
    at += memory.unsigned(at + (long) (index / BLOCK) * width, width);
    for (int bit = BLOCK / 2; bit > 0; bit /= 2) {
      long start = at;
      long node = number();
      if ((node & (HAS_LEFT | HAS_RIGHT)) == 0) {
        return node >>> FLAG_BITS == index % BLOCK;
      }
      boolean goesRight = (index & bit) != 0;
      if ((node & (goesRight ? HAS_RIGHT : HAS_LEFT)) == 0) {
        return false;
      }
      at = goesRight ? start + (node >>> FLAG_BITS) : at;
    }
    return true;
  }

  /** The number of ones at the low end of the first byte tells how many more bytes there are. */
  private long number() {
    int length = Math.min(Integer.numberOfTrailingZeros(~memory.u8(at)), Integer.BYTES) + 1;
    long bits = 0;
    for (int i = 0; i < length; i++) {
      bits |= (long) memory.u8(at++) << (Byte.SIZE * i);
    }
    return bits >>> (length > Integer.BYTES ? Byte.SIZE : length);
  }
}
