package dev.jfathom.core.profile;

import com.carrotsearch.hppc.ByteArrayList;

/**
 * Packs a fixed number of rows into bytes, about ten for each. Every field is a varint. The time
 * and the weight are stored as zigzag differences from the previous row's.
 */
final class RowBlock {
  static final int ROWS = 4096;

  private static final ThreadState[] STATES = ThreadState.values();
  private static final int GROUP_BITS = 7;
  private static final int GROUP_MASK = 0x7f;
  private static final int CONTINUES = 0x80;

  private final byte[] bytes;
  private int position;

  private RowBlock(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Packs the {@link #ROWS} rows that start at {@code first}. */
  @SuppressWarnings("EnumOrdinal") // Only this process reads the block.
  static byte[] pack(Samples rows, int first) {
    ByteArrayList out = new ByteArrayList(ROWS * 2 * Long.BYTES);
    long time = 0;
    long weight = 0;
    for (int row = first; row < first + ROWS; row++) {
      putDifference(out, rows.timeNanos(row) - time);
      putDifference(out, rows.weight(row) - weight);
      put(out, rows.thread(row));
      put(out, rows.stack(row));
      put(out, rows.count(row));
      put(out, rows.state(row).ordinal());
      time = rows.timeNanos(row);
      weight = rows.weight(row);
    }
    return out.toArray();
  }

  /** Appends the rows of a block. */
  static void unpack(byte[] block, Samples to) {
    RowBlock in = new RowBlock(block);
    long time = 0;
    long weight = 0;
    for (int row = 0; row < ROWS; row++) {
      time += in.nextDifference();
      weight += in.nextDifference();
      int thread = (int) in.next();
      int stack = (int) in.next();
      int count = (int) in.next();
      to.add(time, thread, stack, count, weight, STATES[(int) in.next()]);
    }
  }

  private static void putDifference(ByteArrayList out, long difference) {
    put(out, (difference << 1) ^ (difference >> (Long.SIZE - 1)));
  }

  private static void put(ByteArrayList out, long value) {
    long left = value;
    for (; left >>> GROUP_BITS != 0; left >>>= GROUP_BITS) {
      out.add((byte) (left | CONTINUES));
    }
    out.add((byte) left);
  }

  private long nextDifference() {
    long zigzag = next();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  private long next() {
    long value = 0;
    for (int shift = 0; ; shift += GROUP_BITS) {
      byte group = bytes[position++];
      value |= (long) (group & GROUP_MASK) << shift;
      if (group >= 0) {
        return value;
      }
    }
  }
}
