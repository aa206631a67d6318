package dev.jfathom.linux.bpf;

import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * A BPF ring buffer, which all CPUs write to. A position counts the bytes that were ever written,
 * and offsets are within a record's content. A record may wrap around the end, but its numeric
 * fields are aligned and never do.
 */
final class BpfRing implements AutoCloseable {
  /** Each record starts with its length and a word of the kernel's. */
  private static final int PREFIX = 8;

  private static final int BUSY = 1 << 31;
  private static final int DISCARDED = 1 << 30;

  private final BpfObject map;
  private final int size;
  private final NativeBuffer consumerPage;

  /**
   * The producer's page and then the data. The kernel offers the data twice in a row, but a second
   * mapping would count towards our resident memory.
   */
  private final NativeBuffer mapped;

  private final ByteBuffer memory;
  private long released;

  /** The size is a power of two, of at least a page. */
  BpfRing(int size) throws BpfException {
    this.size = size;
    map = BpfObject.ring(size);
    NativeBuffer first = null;
    try {
      first = map.mapMemory(0, Syscall.PAGE_SIZE, true);
      mapped = map.mapMemory(Syscall.PAGE_SIZE, Syscall.PAGE_SIZE + size, false);
    } catch (BpfException refusal) {
      if (first != null) {
        BpfObject.unmap(first);
      }
      map.close();
      throw refusal;
    }
    consumerPage = first;
    memory = mapped.bytes();
  }

  BpfObject map() {
    return map;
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
      consumerPage.bytes().putLong(0, position);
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
    int beforeWrap = Math.min(length, Syscall.PAGE_SIZE + size - start);
    memory.get(start, into, at, beforeWrap);
    if (beforeWrap < length) {
      memory.get(Syscall.PAGE_SIZE, into, at + beforeWrap, length - beforeWrap);
    }
  }

  @Override
  public void close() {
    BpfObject.unmap(mapped);
    BpfObject.unmap(consumerPage);
    map.close();
  }

  private int index(long position) {
    return Syscall.PAGE_SIZE + ((int) position & (size - 1));
  }
}
