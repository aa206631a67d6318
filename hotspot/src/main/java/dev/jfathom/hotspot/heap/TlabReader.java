package dev.jfathom.hotspot.heap;

import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.procedures.LongLongProcedure;
import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.MemoryReader;

/**
 * Lists the objects in a TLAB that its thread has retired. They lie end to end, and the VM has
 * filled the unused rest with one dummy object (threadLocalAllocBuffer.cpp).
 */
public final class TlabReader {
  private static final int BLOCK_BYTES = 64 << 10;

  /** The most bytes of an object's header, including an array's length. */
  private static final int HEADER_BYTES = 24;

  // Only the start of a very large TLAB is read.
  private static final long MAX_BYTES = 16 << 20;
  private static final int MAX_OBJECTS = 200_000;

  private final MemoryReader memory;
  private final JavaHeap heap;
  private final int alignment;
  private final byte[] block = new byte[BLOCK_BYTES];
  private final LongLongHashMap classByBits = new LongLongHashMap();
  private final LongLongHashMap helperByBits = new LongLongHashMap();
  private long blockStart;
  private int blockLength;

  // These describe the object that was read last.
  private long bits;
  private long klass;
  private int helper;

  public TlabReader(MemoryReader memory, JavaHeap heap, int alignment) {
    this.memory = memory;
    this.heap = heap;
    this.alignment = alignment;
  }

  /**
   * Gives the class and the size of each object. The TLAB is known by its first object.
   *
   * @return false if the memory has been reused since, so that the objects given are not valid
   */
  public boolean read(
      long start, long bytes, long firstClass, long firstBytes, LongLongProcedure objects) {
    classByBits.clear();
    helperByBits.clear();
    blockLength = 0;
    bits = 0;
    helper = 0;
    long end = start + bytes;
    long at = start;
    for (int count = 0; count < MAX_OBJECTS && at - start < MAX_BYTES; count++) {
      long size = sizeAt(at, end);
      if (size <= 0 || size > end - at || (at == start && !is(firstClass, firstBytes, size))) {
        return false;
      }
      at += size;
      if (at == end) {
        return true;
      }
      objects.apply(klass, size);
    }
    return true;
  }

  private boolean is(long wantedClass, long wantedBytes, long size) {
    return klass == wantedClass && size == wantedBytes;
  }

  /** The size of the object at an address; not positive if there is none. */
  private long sizeAt(long address, long end) {
    if (blockLength == 0 || address + HEADER_BYTES > blockStart + blockLength) {
      blockStart = address;
      int wanted = (int) Math.min(BLOCK_BYTES, end - address);
      blockLength = memory.read(address, block, 0, wanted);
      if (blockLength < wanted) {
        return 0;
      }
    }
    int at = (int) (address - blockStart);
    lookUp(heap.classBits(block, at));
    if (helper >= 0) {
      // The lowest bit says that the class has no fast allocation.
      return helper & -memory.wordSize();
    }
    long elements = (long) Bytes.s32(block, at + heap.headerSize()) << (helper & 3);
    return (JavaHeap.arrayHeaderSize(helper) + elements + alignment - 1) & -alignment;
  }

  private void lookUp(long classBits) {
    if (classBits != bits) {
      bits = classBits;
      if (!classByBits.containsKey(bits)) {
        classByBits.put(bits, heap.classNamedBy(bits));
        helperByBits.put(bits, heap.layoutHelperOf(classByBits.get(bits)));
      }
      klass = classByBits.get(bits);
      helper = (int) helperByBits.get(bits);
    }
  }
}
