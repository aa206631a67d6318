package dev.jfathom.hotspot.heap;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.ZgcLayout;

/**
 * Looks objects up in ZGC's forwarding tables. A table has a forwarding for each page that was
 * emptied in the last cycle, which is a hash table of the page's objects:
 *
 * <pre>
 * | index in the old page: 18 | new offset in the heap: 45 | in use: 1 |
 * </pre>
 */
record ZgcTables(MemoryReader memory, ZgcLayout layout) {
  static final int OFFSET_BITS = 45;
  private static final int MAX_PROBES = 4096;

  /** One of the collector's masks, by its place in the layout. */
  long mask(int field) {
    return memory.word(maskAddress(field));
  }

  long maskAddress(int field) {
    return memory.word(memory.word(layout.globalsAddress) + field);
  }

  long heap() {
    return memory.word(layout.collectedHeapAddress) + layout.heap;
  }

  boolean wasEmptied(long table, long address) {
    return forwarding(table, address & mask(layout.offsetMask)) != 0;
  }

  /** The address with the object's new offset; unchanged if the table has not moved it. */
  long forward(long table, long address) {
    long offset = address & mask(layout.offsetMask);
    long forwarding = forwarding(table, offset);
    if (forwarding == 0) {
      return address;
    }
    long inPage = offset - memory.word(forwarding + layout.pageStart);
    long index = inPage >>> memory.word(forwarding + layout.alignmentShift);
    long slotMask = memory.word(forwarding + layout.entryCount) - 1;
    long firstSlot = Integer.toUnsignedLong(wangHash((int) index));
    for (int probe = 0; probe < MAX_PROBES; probe++) {
      long slot = (firstSlot + probe) & slotMask;
      long entry = memory.word(forwarding + layout.forwardingSize + slot * Long.BYTES);
      if ((entry & 1) == 0) {
        break;
      }
      if (entry >>> (OFFSET_BITS + 1) == index) {
        return address - offset + ((entry >>> 1) & ((1L << OFFSET_BITS) - 1));
      }
    }
    return address;
  }

  private long forwarding(long table, long offset) {
    long map = memory.word(table + layout.tableMap);
    return map == 0 ? 0 : memory.word(map + (offset >>> layout.granuleShift) * Long.BYTES);
  }

  /** Thomas Wang's hash of 32 bits, by which the collector picks an object's first slot. */
  private static int wangHash(int index) {
    int hash = index * 32767 - 1;
    hash = (hash ^ (hash >>> 12)) * 5;
    hash = (hash ^ (hash >>> 4)) * 2057;
    return hash ^ (hash >>> 16);
  }
}
