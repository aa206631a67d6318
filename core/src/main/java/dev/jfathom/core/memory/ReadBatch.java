package dev.jfathom.core.memory;

import java.util.Arrays;

/** A reusable list of address ranges whose bytes land back to back in {@link #data()}. */
public final class ReadBatch {
  private long[] addresses = new long[64];
  private int[] offsets = new int[65];
  private boolean[] complete = new boolean[64];
  private byte[] data = new byte[4096];
  private int size;

  public void clear() {
    size = 0;
  }

  /** Adds a range and returns its index. */
  public int add(long address, int length) {
    if (size == addresses.length) {
      addresses = Arrays.copyOf(addresses, 2 * size);
      offsets = Arrays.copyOf(offsets, 2 * size + 1);
      complete = Arrays.copyOf(complete, 2 * size);
    }
    int end = offsets[size] + length;
    if (end > data.length) {
      data = Arrays.copyOf(data, 2 * end);
    }
    addresses[size] = address;
    complete[size] = false;
    offsets[size + 1] = end;
    return size++;
  }

  public int size() {
    return size;
  }

  public long address(int range) {
    return addresses[range];
  }

  public int length(int range) {
    return offsets[range + 1] - offsets[range];
  }

  /** Where the range's bytes start in {@link #data()}. */
  public int offset(int range) {
    return offsets[range];
  }

  public byte[] data() {
    return data;
  }

  /** Whether every byte of the range was read. */
  public boolean isComplete(int range) {
    return complete[range];
  }

  public void setComplete(int range, boolean isComplete) {
    complete[range] = isComplete;
  }
}
