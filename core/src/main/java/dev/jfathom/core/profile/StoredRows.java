package dev.jfathom.core.profile;

import com.carrotsearch.hppc.IntArrayList;

/** The rows of a series that are in a {@link BlockStore}. One block at a time is unpacked. */
final class StoredRows {
  private static final int NONE = -1;

  private final BlockStore store;
  private final IntArrayList numbersInStore = new IntArrayList();
  private final Samples unpacked = new Samples();
  private int unpackedBlock = NONE;

  StoredRows(BlockStore store) {
    this.store = store;
  }

  /** Stores the block of rows that starts at {@code first}, and forgets any later blocks. */
  void put(Samples rows, int first) {
    numbersInStore.resize(first / RowBlock.ROWS);
    numbersInStore.add(store.add(RowBlock.pack(rows, first)));
  }

  /** The rows of the block that has this row. They are valid until the next call. */
  Samples blockOf(int row) {
    int block = row / RowBlock.ROWS;
    if (block != unpackedBlock) {
      unpackedBlock = NONE;
      unpacked.truncate(0);
      RowBlock.unpack(store.get(numbersInStore.get(block)), unpacked);
      unpackedBlock = block;
    }
    return unpacked;
  }
}
