package dev.jfathom.linux.bpf;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * The memory of a BPF ring buffer, which all CPUs write to. A position counts the bytes that were
 * ever written, and offsets are within a record's content. A record may wrap around the end, but
 * its numeric fields are aligned and never do.
 */
final class RingRecords {
  /** Each record starts with its length and a word of the kernel's. */
  static final int PREFIX = 8;

  static final int BUSY = 1 << 31;
  static final int DISCARDED = 1 << 30;

  private final ByteBuffer consumer;
  private final ByteBuffer memory;
  private final int dataAt;
  private final int size;
  private long released;

  /**
   * Each buffer starts with a position.
   *
   * @param memory the producer's page, and then the data
   * @param size of the data, a power of two
   */
  RingRecords(ByteBuffer consumer, ByteBuffer memory, int size) {
    this.consumer = consumer;
    this.memory = memory;
    this.size = size;
    dataAt = memory.capacity() - size;
  }

  int size() {
    return size;
  }

  /** The position of the oldest record that has not been released. */
  long start() {
    return released;
  }

  /** The position after the newest record. */
  long end() {
    long end = memory.getLong(0);
    VarHandle.acquireFence();
    return end;
  }

  /** Gives the space before a position back to the kernel. */
  void releaseUpTo(long position) {
    if (position > released) {
      released = position;
      VarHandle.releaseFence();
      consumer.putLong(0, position);
    }
  }

  /** The word that starts a record. It is read once, since the kernel changes it on completion. */
  int prefix(long position) {
    int prefix = memory.getInt(index(position));
    VarHandle.acquireFence();
    return prefix;
  }

  static boolean isBeingWritten(int prefix) {
    return (prefix & BUSY) != 0;
  }

  static boolean isDiscarded(int prefix) {
    return (prefix & DISCARDED) != 0;
  }

  /** The distance to the next record. */
  static int span(int prefix) {
    return ((prefix & ~(BUSY | DISCARDED)) + PREFIX + Long.BYTES - 1) & -Long.BYTES;
  }

  int s32(long position, int offset) {
    return memory.getInt(index(position + PREFIX + offset));
  }

  long s64(long position, int offset) {
    return memory.getLong(index(position + PREFIX + offset));
  }

  void copy(long position, int offset, byte[] into, int at, int length) {
    int start = index(position + PREFIX + offset);
    int beforeWrap = Math.min(length, dataAt + size - start);
    memory.get(start, into, at, beforeWrap);
    if (beforeWrap < length) {
      memory.get(dataAt, into, at + beforeWrap, length - beforeWrap);
    }
  }

  private int index(long position) {
    return dataAt + ((int) position & (size - 1));
  }
}
