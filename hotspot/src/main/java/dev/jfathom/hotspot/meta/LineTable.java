package dev.jfathom.hotspot.meta;

import com.carrotsearch.hppc.IntArrayList;

/** Maps a method's bytecode indexes to source lines. */
final class LineTable {
  static final LineTable NONE = new LineTable(new int[0]);

  private static final int END = 0;
  private static final int WIDE_ENTRY = 0xff;
  private static final int LINE_BITS = 3;

  /** The most entries that a class file's line table can hold. */
  private static final int MAX_ENTRIES = 0xffff;

  /** Pairs of index and line, in the order of the class file, which need not be sorted. */
  private final int[] entries;

  private LineTable(int[] entries) {
    this.entries = entries;
  }

  /** Each entry is the change from the last: both parts in one byte, or two compressed ints. */
  static LineTable read(CompressedInts stream, long end) {
    IntArrayList entries = new IntArrayList();
    int index = 0;
    int line = 0;
    while (stream.position() < end && entries.size() < 2 * MAX_ENTRIES) {
      int entry = stream.nextByte();
      if (entry == END) {
        break;
      }
      index += entry == WIDE_ENTRY ? stream.nextSigned() : entry >> LINE_BITS;
      line += entry == WIDE_ENTRY ? stream.nextSigned() : entry & ((1 << LINE_BITS) - 1);
      entries.add(index, line);
    }
    return new LineTable(entries.toArray());
  }

  /** 0 if unknown. */
  int lineAt(int bytecodeIndex) {
    int bestIndex = -1;
    int line = 0;
    for (int i = 0; i < entries.length; i += 2) {
      if (entries[i] <= bytecodeIndex && entries[i] > bestIndex) {
        bestIndex = entries[i];
        line = entries[i + 1];
      }
    }
    return line;
  }
}
