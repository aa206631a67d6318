package dev.jfathom.linux.bpf;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.Arrays;

/**
 * The records of one ring for copies, in a queue for each CPU. On a CPU, copies and perf's records
 * of their samples are written in the same order.
 */
final class CopyIndex {
  static final long NONE = -1;

  /**
   * How long a copy waits for its sample. Perf reports a sample well within this time of its copy,
   * or else its record was lost.
   */
  static final long PATIENCE_NANOS = 10_000_000;

  private static final int END = -1;
  private static final int TAKEN = -2;

  final RingRecords ring;

  // For each record in the order of the ring: its position, and the next record of its CPU.
  private final LongArrayList positions = new LongArrayList();
  private final IntArrayList successors = new IntArrayList();

  private int[] firstOfCpu = {};
  private int[] lastOfCpu = {};

  /** The position of the first record that was still being written, or else the end. */
  private long completeUpTo;

  // What completeUpTo was at the last mark, and at the mark before. Copies before the older one
  // are dropped if no sample has taken them.
  private long lastComplete;
  private long settled;
  private long markNanos = Long.MIN_VALUE / 2;

  private int longest;

  CopyIndex(RingRecords ring) {
    this.ring = ring;
  }

  /** Releases what the last batch has used, and queues the records that are left or new. */
  void rebuild(long nowNanos) {
    release();
    if (nowNanos - markNanos >= PATIENCE_NANOS) {
      markNanos = nowNanos;
      settled = lastComplete;
      lastComplete = completeUpTo;
    }
    positions.elementsCount = 0;
    successors.elementsCount = 0;
    Arrays.fill(firstOfCpu, END);

    long end = ring.end();
    completeUpTo = end;
    for (long position = ring.start(); position < end; ) {
      int prefix = ring.prefix(position);
      if (RingRecords.isBeingWritten(prefix)) {
        completeUpTo = Math.min(completeUpTo, position);
      } else if (!RingRecords.isDiscarded(prefix)) {
        add(position);
        longest = Math.max(longest, RingRecords.span(prefix));
      }
      position += RingRecords.span(prefix);
    }
  }

  /** Releases the records up to the first whose sample perf may yet report. */
  void release() {
    long upTo = completeUpTo;
    for (int i = 0; i < positions.size() && positions.get(i) < upTo; i++) {
      if (successors.get(i) != TAKEN && positions.get(i) >= settled) {
        upTo = positions.get(i);
      }
    }
    ring.releaseUpTo(upTo);
  }

  boolean isEmpty() {
    return ring.start() == ring.end();
  }

  boolean isHalfFull() {
    return ring.end() - ring.start() >= ring.size() / 2;
  }

  /** The most room that any record has taken. */
  int longestRecord() {
    return longest;
  }

  /** The position of a CPU's oldest record that has not been taken, or {@link #NONE}. */
  long peek(int cpu) {
    return cpu >= firstOfCpu.length || firstOfCpu[cpu] == END
        ? NONE
        : positions.get(firstOfCpu[cpu]);
  }

  /** Removes that record from its queue. It stays readable until the next release. */
  void take(int cpu) {
    firstOfCpu[cpu] = successors.set(firstOfCpu[cpu], TAKEN);
  }

  private void add(long position) {
    int cpu = ring.s32(position, CopyRecords.CPU_AT);
    if (cpu >= firstOfCpu.length) {
      int known = firstOfCpu.length;
      firstOfCpu = Arrays.copyOf(firstOfCpu, cpu + 1);
      lastOfCpu = Arrays.copyOf(lastOfCpu, cpu + 1);
      Arrays.fill(firstOfCpu, known, cpu + 1, END);
    }
    int record = positions.size();
    positions.add(position);
    successors.add(END);
    if (firstOfCpu[cpu] == END) {
      firstOfCpu[cpu] = record;
    } else {
      successors.set(lastOfCpu[cpu], record);
    }
    lastOfCpu[cpu] = record;
  }
}
