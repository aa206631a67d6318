package dev.jfathom.linux.perf;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * The buffer in which the kernel leaves records, and a cursor on the oldest. A record may wrap
 * around the end, but its numeric fields are aligned and never do. Offsets are within the record.
 */
public final class PerfRing {
  // A page that holds struct perf_event_mmap_page comes before the data.
  private static final int DATA_AT = Syscall.PAGE_SIZE;
  private static final int HEAD_AT = 1024;
  private static final int TAIL_AT = 1032;

  // struct perf_event_header
  private static final int TYPE_AT = 0;
  private static final int MISC_AT = 4;
  private static final int SIZE_AT = 6;

  private static final int PROT_READ_WRITE = 3;
  private static final int MAP_SHARED = 1;

  private final PerfEvent owner;
  private final long address;
  private final ByteBuffer memory;
  private final int dataSize;
  private final LongLongHashMap eventOfThread = new LongLongHashMap();
  private long head;
  private long tail;

  /** The position at which {@link #hasUnreadOtherThan} resumes its search. */
  private long searched;

  private volatile boolean orphaned;
  private boolean countsLosses = true;

  /** Takes over the event, even on failure. The size is a power of two, of at least a page. */
  PerfRing(PerfEvent owner, int dataSize) throws PerfException {
    this.owner = owner;
    this.dataSize = dataSize;
    address =
        Syscall.MMAP.call(
            0, DATA_AT + dataSize, PROT_READ_WRITE, MAP_SHARED, owner.descriptor(), 0);
    if (address < 0) {
      owner.close();
      throw new PerfException(PerfException.Step.MAP, (int) -address);
    }
    memory = NativeBuffer.at(address, DATA_AT + dataSize).bytes();
  }

  /** Whether the owner's thread has been seen to exit. It wrote its last record before that. */
  public boolean isOrphaned() {
    return orphaned;
  }

  /**
   * Stops counting this ring's losses, for a ring whose records are nearly all discarded anyway.
   */
  public void ignoreLosses() {
    countsLosses = false;
  }

  boolean countsLosses() {
    return countsLosses;
  }

  int cpu() {
    return owner.cpu();
  }

  void markOrphaned() {
    orphaned = true;
  }

  int descriptor() {
    return owner.descriptor();
  }

  /** Makes what has been written so far readable, and says whether any of it is new. */
  boolean noteHead() {
    long previous = head;
    head = memory.getLong(HEAD_AT);
    VarHandle.acquireFence();
    return head != previous;
  }

  /** Whether the kernel has written records that have not been read. */
  boolean hasUnread() {
    return memory.getLong(HEAD_AT) != tail;
  }

  boolean hasUnreadOtherThan(int type) {
    long end = memory.getLong(HEAD_AT);
    VarHandle.acquireFence();
    for (searched = Math.max(searched, tail); searched < end; ) {
      int record = (int) (searched - tail);
      if (s32(record + TYPE_AT) != type) {
        return true;
      }
      searched += memory.getChar(index(record + SIZE_AT));
    }
    return false;
  }

  boolean isHalfFull() {
    return head - tail >= dataSize / 2;
  }

  boolean hasRecord() {
    return tail != head;
  }

  /** Gives the record's space back to the kernel. */
  void advance() {
    tail += size();
    VarHandle.releaseFence();
    memory.putLong(TAIL_AT, tail);
  }

  /**
   * Whether to accept this event's samples for the thread and trigger. A thread that starts while
   * events are being opened may get two: one inherited, and one opened for it. Either samples it in
   * full, so only the first that delivers a sample is accepted.
   */
  boolean claim(int tid, int trigger, long eventId) {
    long key = (long) trigger << Integer.SIZE | tid;
    return eventOfThread.putIfAbsent(key, eventId) || eventOfThread.get(key) == eventId;
  }

  void releaseClaims() {
    if (!eventOfThread.isEmpty()) {
      eventOfThread.clear();
    }
  }

  void releaseClaim(int tid) {
    eventOfThread.remove(tid);
  }

  int type() {
    return s32(TYPE_AT);
  }

  int misc() {
    return memory.getChar(index(MISC_AT));
  }

  int size() {
    return memory.getChar(index(SIZE_AT));
  }

  int s32(int offset) {
    return memory.getInt(index(offset));
  }

  long s64(int offset) {
    return memory.getLong(index(offset));
  }

  void copy(int offset, byte[] into, int length) {
    int start = index(offset);
    int beforeWrap = Math.min(length, DATA_AT + dataSize - start);
    memory.get(start, into, 0, beforeWrap);
    memory.get(DATA_AT, into, beforeWrap, length - beforeWrap);
  }

  void close() {
    Syscall.MUNMAP.call(address, DATA_AT + dataSize);
    owner.close();
  }

  private int index(int offset) {
    return DATA_AT + ((int) (tail + offset) & (dataSize - 1));
  }
}
