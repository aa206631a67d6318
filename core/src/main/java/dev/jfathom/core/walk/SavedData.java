package dev.jfathom.core.walk;

import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.Memory;
import java.util.Arrays;

/**
 * What a runtime kept outside a thread's stack at the moment of a snapshot: a run of records, each
 * with a tag that only the runtime's own unwinder knows. Reusable.
 *
 * <pre>
 * | tag: 1 byte | length: 4 | bytes ... |
 * </pre>
 */
public final class SavedData {
  public static final int NONE = -1;
  private static final int MAX_SIZE = 64 << 20;

  private static final int HEADER = 1 + Integer.BYTES;

  private byte[] bytes = new byte[0];
  private int size;

  public void clear() {
    size = 0;
  }

  /** Grows the buffer in advance, so that nothing is allocated while a thread is suspended. */
  public void reserve(int capacity) {
    if (bytes.length < capacity) {
      bytes = Arrays.copyOf(bytes, Math.max(capacity, 2 * bytes.length));
    }
  }

  /**
   * Adds a record of a target's bytes. Returns false, and adds nothing, unless all are read and
   * fit.
   */
  public boolean add(int tag, Memory source, long address, int length) {
    if (length < 0 || length > MAX_SIZE - HEADER - size) {
      return false;
    }
    reserve(size + HEADER + length);
    if (source.read(address, bytes, size + HEADER, length) != length) {
      return false;
    }
    bytes[size] = (byte) tag;
    for (int i = 0; i < Integer.BYTES; i++) {
      bytes[size + 1 + i] = (byte) (length >> (Byte.SIZE * i));
    }
    size += HEADER + length;
    return true;
  }

  /** Replaces everything with what {@link #bytes()} and {@link #size()} once gave. */
  public void restore(byte[] from, int offset, int length) {
    reserve(length);
    System.arraycopy(from, offset, bytes, 0, length);
    size = length;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int size() {
    return size;
  }

  /** Where the content of the first record with this tag starts in {@link #bytes()}, or NONE. */
  public int first(int tag) {
    return find(tag, 0);
  }

  /** As {@link #first}, among the records after this one. */
  public int next(int tag, int record) {
    return find(tag, record + length(record));
  }

  public int length(int record) {
    return Bytes.s32(bytes, record - Integer.BYTES);
  }

  private int find(int tag, int from) {
    int record = from + HEADER;
    while (record <= size && length(record) >= 0 && length(record) <= size - record) {
      if (bytes[record - HEADER] == tag) {
        return record;
      }
      record += length(record) + HEADER;
    }
    return NONE;
  }
}
