package dev.jfathom.core.profile;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;

/** Timed samples in columns. They are in order of arrival, which is only roughly that of time. */
public final class Samples {
  private static final ThreadState[] STATES = ThreadState.values();

  private final LongArrayList times = new LongArrayList();
  private final IntArrayList threads = new IntArrayList();
  private final IntArrayList stacks = new IntArrayList();
  private final LongArrayList weights = new LongArrayList();
  private final ByteArrayList states = new ByteArrayList();
  private final IntArrayList counts = new IntArrayList();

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
    times.resize(kept);
    threads.resize(kept);
    stacks.resize(kept);
    weights.resize(kept);
    states.resize(kept);
    counts.resize(kept);
  }

  /** Replaces the thread of each row by the number that the list has at that index. */
  public void renumberThreads(IntArrayList numbers) {
    for (int row = 0; row < size(); row++) {
      threads.set(row, numbers.get(threads.get(row)));
    }
  }

  public int size() {
    // This column is filled last, so a row that was cut short by an OutOfMemoryError is not
    // counted.
    return counts.size();
  }

  public long timeNanos(int row) {
    return times.get(row);
  }

  public int thread(int row) {
    return threads.get(row);
  }

  public int stack(int row) {
    return stacks.get(row);
  }

  public int count(int row) {
    return counts.get(row);
  }

  public long weight(int row) {
    return weights.get(row);
  }

  public ThreadState state(int row) {
    return STATES[states.get(row)];
  }
}
