package dev.jfathom.hotspot.inlining;

import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.CodeTracer.Event;
import dev.jfathom.core.arch.CodeTracer.Flow;
import dev.jfathom.core.memory.Memory;
import java.util.Arrays;
import java.util.BitSet;

/** The instructions of one compiled method by their offsets, and where each leads. Reusable. */
final class Instructions {
  /** In place of the offset of a target that is absent or outside the method. */
  static final int NOWHERE = -1;

  // An instruction is packed in a long, and 0 stands for none:
  // | branch + 1: 24 | next + 1: 24 | is a return: 1 | is a call: 1 | length: 8 |
  private static final int LENGTH_MASK = 0xff;
  private static final long CALL = 1 << 8;
  private static final long RETURN = 1 << 9;
  private static final int NEXT_SHIFT = 10;
  private static final int BRANCH_SHIFT = 34;
  private static final int OFFSET_MASK = (1 << 24) - 1;

  /** The offsets at which blocks begin. */
  final BitSet leaders = new BitSet();

  private final CodeTracer tracer;
  private final BitSet covered = new BitSet();
  private final IntArrayList pending = new IntArrayList();
  private byte[] bytes = {};
  private long[] packed = {};
  private int size;

  Instructions(CodeTracer tracer) {
    this.tracer = tracer;
  }

  /**
   * Decodes the code in [start, start + size), by following every branch from the start, and then
   * from each gap that is left. Unlike a linear sweep, this stays aligned with instruction
   * boundaries.
   */
  void decode(Memory target, long start, int size) {
    this.size = size;
    Memory code = copyOf(target, start);
    packed = packed.length < size ? new long[size] : packed;
    Arrays.fill(packed, 0, size, 0);
    leaders.clear();
    covered.clear();
    for (int gap = 0; gap < size; gap = covered.nextClearBit(gap + 1)) {
      leaders.set(gap);
      pending.add(gap);
      while (!pending.isEmpty()) {
        int offset = pending.removeLast();
        Flow flow =
            covered.get(offset) ? null : tracer.flowAt(code, start + offset, start, start + size);
        if (flow != null) {
          add(offset, flow, start);
        }
      }
    }
  }

  /** 0 if no instruction starts at the offset. */
  int length(int offset) {
    return offset < size ? (int) packed[offset] & LENGTH_MASK : 0;
  }

  boolean isCall(int offset) {
    return (packed[offset] & CALL) != 0;
  }

  boolean isReturn(int offset) {
    return (packed[offset] & RETURN) != 0;
  }

  /** The following instruction or a jump's target. */
  int next(int offset) {
    return ((int) (packed[offset] >>> NEXT_SHIFT) & OFFSET_MASK) - 1;
  }

  /** The target of a conditional branch. */
  int branch(int offset) {
    return ((int) (packed[offset] >>> BRANCH_SHIFT) & OFFSET_MASK) - 1;
  }

  /**
   * A copy of the method's code, since one read of it all costs far less than one for each
   * instruction.
   */
  private Memory copyOf(Memory target, long start) {
    bytes = bytes.length < size ? new byte[size] : bytes;
    int copied = target.read(start, bytes, 0, size);
    return (address, into, at, length) -> {
      long offset = address - start;
      if (offset < 0 || offset > copied - length) {
        return target.read(address, into, at, length);
      }
      System.arraycopy(bytes, (int) offset, into, at, length);
      return length;
    };
  }

  private void add(int offset, Flow flow, long start) {
    int end = offset + flow.length();
    covered.set(offset, end);
    boolean endsBlock = flow.next() != start + end || flow.branch() != 0;
    if (endsBlock) {
      leaders.set(end);
    }
    long branch = follow(flow.branch() - start, endsBlock);
    long next = follow(flow.next() - start, endsBlock);
    long kind = flow.event() == Event.CALL ? CALL : flow.event() == Event.RETURN ? RETURN : 0;
    packed[offset] = flow.length() | kind | (next + 1) << NEXT_SHIFT | (branch + 1) << BRANCH_SHIFT;
  }

  private int follow(long target, boolean beginsBlock) {
    if (target < 0 || target >= size) {
      return NOWHERE;
    }
    if (beginsBlock) {
      leaders.set((int) target);
    }
    pending.add((int) target);
    return (int) target;
  }
}
