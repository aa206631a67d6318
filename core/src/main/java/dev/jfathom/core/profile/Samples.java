package dev.jfathom.core.profile;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Timed samples in columns. They are in order of arrival, which is only roughly that of time.
 *
 * <p>The older rows of a long recording may have been {@linkplain #moveTo moved to a store}. Read
 * rows in order and from one thread, since any other order unpacks a block of them for each row.
 */
public final class Samples {
  private static final ThreadState[] STATES = ThreadState.values();

  private final LongArrayList times = new LongArrayList();
  private final IntArrayList threads = new IntArrayList();
  private final IntArrayList stacks = new IntArrayList();
  private final LongArrayList weights = new LongArrayList();
  private final ByteArrayList states = new ByteArrayList();
  private final IntArrayList counts = new IntArrayList();

  /** The first {@link #storedRows} rows, a whole number of blocks. The columns have the rest. */
  private @Nullable StoredRows stored;

  private int storedRows;

  /**
   * Adds a row that represents {@code count} samples. They are {@link Event#stepNanos} apart.
   *
   * @param timeNanos of the first sample, since the start of the recording
   * @param thread an index into {@link Profile#threads()}
   * @param weight the weight of the whole row, in its event's unit
   */
  @SuppressWarnings("EnumOrdinal") // The ordinal never leaves this process.
  public void add(
      long timeNanos, int thread, int stack, int count, long weight, ThreadState state) {
    times.add(timeNanos);
    threads.add(thread);
    stacks.add(stack);
    weights.add(weight);
    states.add((byte) state.ordinal());
    counts.add(count);
  }

  /**
   * Drops the part of each row that lies after a time. For rows whose weight is the time that they
   * span, and whose samples are a step apart.
   */
  public void endAt(long endNanos, long stepNanos) {
    requireAllInMemory();
    int kept = 0;
    for (int row = 0; row < size(); row++) {
      long left = endNanos - times.get(row);
      if (left > 0) {
        times.set(kept, times.get(row));
        threads.set(kept, threads.get(row));
        stacks.set(kept, stacks.get(row));
        weights.set(kept, Math.min(weights.get(row), left));
        states.set(kept, states.get(row));
        counts.set(kept++, (int) Math.min(counts.get(row), Math.ceilDiv(left, stepNanos)));
      }
    }
    truncate(kept);
  }

  /** Replaces the thread of each row by the number that the list has at that index. */
  public void renumberThreads(IntArrayList numbers) {
    requireAllInMemory();
    for (int row = 0; row < size(); row++) {
      threads.set(row, numbers.get(threads.get(row)));
    }
  }

  /**
   * Moves the rows out of memory, except for the last few thousand. They can then be read and added
   * to, but not changed. Pass the same store each time.
   */
  public void moveTo(BlockStore store) {
    if (stored == null) {
      stored = new StoredRows(store);
    }
    int moved = counts.size() / RowBlock.ROWS * RowBlock.ROWS;
    for (int first = storedRows; first < storedRows + moved; first += RowBlock.ROWS) {
      stored.put(this, first);
    }
    times.removeRange(0, moved);
    threads.removeRange(0, moved);
    stacks.removeRange(0, moved);
    weights.removeRange(0, moved);
    states.removeRange(0, moved);
    counts.removeRange(0, moved);
    storedRows += moved;
  }

  public int size() {
    // This column is filled last, so a row that was cut short by an OutOfMemoryError is not
    // counted.
    return storedRows + counts.size();
  }

  public long timeNanos(int row) {
    return columnsOf(row).times.get(indexOf(row));
  }

  public int thread(int row) {
    return columnsOf(row).threads.get(indexOf(row));
  }

  public int stack(int row) {
    return columnsOf(row).stacks.get(indexOf(row));
  }

  public int count(int row) {
    return columnsOf(row).counts.get(indexOf(row));
  }

  public long weight(int row) {
    return columnsOf(row).weights.get(indexOf(row));
  }

  public ThreadState state(int row) {
    return STATES[columnsOf(row).states.get(indexOf(row))];
  }

  /** Keeps this many of the rows in the columns. */
  void truncate(int rows) {
    times.resize(rows);
    threads.resize(rows);
    stacks.resize(rows);
    weights.resize(rows);
    states.resize(rows);
    counts.resize(rows);
  }

  private Samples columnsOf(int row) {
    return row >= storedRows || stored == null ? this : stored.blockOf(row);
  }

  private int indexOf(int row) {
    return row >= storedRows ? row - storedRows : row % RowBlock.ROWS;
  }

  private void requireAllInMemory() {
    if (storedRows > 0) {
      throw new IllegalStateException("rows that were moved to a store cannot be changed");
    }
  }
}
