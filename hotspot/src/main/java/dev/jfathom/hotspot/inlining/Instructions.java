package dev.jfathom.hotspot.inlining;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntLongHashMap;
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

  // An instruction is one byte with its length and these flags. 0 stands for none.
  private static final int LENGTH_MASK = 0xf;
  private static final int CALL = 1 << 4;
  private static final int RETURN = 1 << 5;
  private static final int ENDS_BLOCK = 1 << 6;

  /** The offsets at which blocks begin. */
  final BitSet leaders = new BitSet();

  private final CodeTracer tracer;
  private final BitSet covered = new BitSet();
  private final IntArrayList pending = new IntArrayList();
  private byte[] bytes = {};
  private byte[] packed = {};
  private int size;

  /** For each instruction that ends a block: its branch in the high half, and its next. */
  private final IntLongHashMap targets = new IntLongHashMap();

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
    packed = packed.length < size ? new byte[size] : packed;
    Arrays.fill(packed, 0, size, (byte) 0);
    leaders.clear();
    covered.clear();
    targets.release();
    for (int gap = 0; gap < size; gap = covered.nextClearBit(gap + 1)) {
      follow(gap);
      while (!pending.isEmpty()) {
        decodeRun(code, start, pending.removeLast());
      }
    }
  }

  int size() {
    return size;
  }

  /** 0 if no instruction starts at the offset. */
  int length(int offset) {
    return offset < size ? packed[offset] & LENGTH_MASK : 0;
  }

  boolean isCall(int offset) {
    return (packed[offset] & CALL) != 0;
  }

  boolean isReturn(int offset) {
    return (packed[offset] & RETURN) != 0;
  }

  /** The following instruction or a jump's target. */
  int next(int offset) {
    return endsBlock(offset) ? (int) targets.get(offset) : offset + length(offset);
  }

  /** The target of a conditional branch. */
  int branch(int offset) {
    return endsBlock(offset) ? (int) (targets.get(offset) >> Integer.SIZE) : NOWHERE;
  }

  private boolean endsBlock(int offset) {
    return (packed[offset] & ENDS_BLOCK) != 0;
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

  /** Decodes from an offset up to the first branch, or up to code that is decoded already. */
  private void decodeRun(Memory code, long start, int first) {
    int offset = first;
    boolean goesOn = true;
    while (goesOn && offset < size && !covered.get(offset)) {
      Flow flow = tracer.flowAt(code, start + offset, start, start + size);
      if (flow == null) {
        break;
      }
      int end = offset + flow.length();
      goesOn = flow.next() == start + end && flow.branch() == 0;
      int kind = flow.event() == Event.CALL ? CALL : flow.event() == Event.RETURN ? RETURN : 0;
      packed[offset] = (byte) (flow.length() | kind | (goesOn ? 0 : ENDS_BLOCK));
      if (!goesOn) {
        leaders.set(end);
        long branch = follow(flow.branch() - start);
        long next = Integer.toUnsignedLong(follow(flow.next() - start));
        targets.put(offset, branch << Integer.SIZE | next);
      }
      offset = end;
    }
    covered.set(first, offset);
  }

  /** Begins a block at an offset, and queues it for decoding. */
  private int follow(long target) {
    if (target < 0 || target >= size) {
      return NOWHERE;
    }
    leaders.set((int) target);
    pending.add((int) target);
    return (int) target;
  }
}
