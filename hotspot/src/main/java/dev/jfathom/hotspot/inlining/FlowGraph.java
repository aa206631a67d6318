package dev.jfathom.hotspot.inlining;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The basic blocks of a compiled method, numbered in the order of their addresses. An instruction
 * that is a safepoint is a block of its own. The graph is incomplete: jumps through tables and to
 * exception handlers have no edges.
 */
final class FlowGraph {
  static final int NONE = -1;

  /**
   * The largest method that is analysed. HotSpot's compilers give up on a method that grows beyond
   * this.
   */
  static final int MAX_CODE_BYTES = 1 << 19;

  private static final int MAX_STEPS_TO_BRANCH = 8;

  /** An upper bound on a call's length in bytes. No instruction of any CPU is longer. */
  private static final int LONGEST_CALL = 15;

  private final int[] starts;
  private final short[] safepoints;
  private final BitSet calls = new BitSet();
  private final BitSet returns = new BitSet();

  /** The blocks that stand for bytes which are no instruction. */
  private final BitSet invalid = new BitSet();

  private final Edges successors;
  private final Edges predecessors;

  /**
   * Divides decoded code into blocks.
   *
   * @param pcOffsets those of the safepoints' PcDescs, sorted: a call's end, or the start of a poll
   *     or of an instruction that may trap
   */
  FlowGraph(Instructions code, int[] pcOffsets) {
    int[] safepointStarts = placeSafepoints(code, pcOffsets);
    BitSet leaders = code.leaders;
    leaders.set(code.size());
    starts = new int[leaders.cardinality()];
    for (int block = 1; block < starts.length; block++) {
      starts[block] = leaders.nextSetBit(starts[block - 1] + 1);
    }
    safepoints = new short[starts.length];
    Arrays.fill(safepoints, (short) NONE);
    for (int safepoint = 0; safepoint < safepointStarts.length; safepoint++) {
      if (safepointStarts[safepoint] != NONE) {
        safepoints[Arrays.binarySearch(starts, safepointStarts[safepoint])] = (short) safepoint;
      }
    }
    IntArrayList found = new IntArrayList(2 * starts.length);
    for (int block = 0; block < starts.length; block++) {
      int last = starts[block];
      if (code.length(last) == 0) {
        invalid.set(block);
        continue;
      }
      for (int end = last + code.length(last);
          code.length(end) > 0 && !leaders.get(end);
          end += code.length(end)) {
        last = end;
      }
      calls.set(block, code.isCall(last));
      returns.set(block, code.isReturn(last));
      addEdge(found, code, block, code.next(last));
      addEdge(found, code, block, code.branch(last));
    }
    successors = new Edges(found, starts.length, true);
    predecessors = new Edges(found, starts.length, false);
  }

  int size() {
    return starts.length;
  }

  /** The block that has the byte at an offset, or {@link #NONE}. */
  int blockAt(long offset) {
    int index = Arrays.binarySearch(starts, Math.clamp(offset, -1, MAX_CODE_BYTES));
    int block = index >= 0 ? index : -index - 2;
    return block >= 0 && !invalid.get(block) ? block : NONE;
  }

  /** The index in {@code pcOffsets} of the safepoint that a block is, or {@link #NONE}. */
  int safepoint(int block) {
    return safepoints[block];
  }

  boolean endsInCall(int block) {
    return calls.get(block);
  }

  boolean endsInReturn(int block) {
    return returns.get(block);
  }

  /**
   * Whether both sides of the first branch after a loop's poll lead back to the poll with no other
   * safepoint, as they do if an outer loop has none. Also true if no such branch is found.
   */
  boolean returnsOnBothSides(int poll) {
    IntArrayList sides = successors(poll);
    for (int steps = 0; sides.size() == 1 && steps < MAX_STEPS_TO_BRANCH; steps++) {
      sides = safepoints[sides.get(0)] == NONE ? successors(sides.get(0)) : new IntArrayList();
    }
    IntArrayList leadingBack = reach(poll, false);
    return sides.size() != 2
        || Arrays.stream(sides.toArray())
            .allMatch(
                side -> side == poll || (safepoints[side] == NONE && leadingBack.contains(side)));
  }

  /**
   * The blocks that can run after or before one with no safepoint in between, the nearest first.
   * The safepoints at which the search stops are among them.
   */
  IntArrayList reach(int block, boolean forwards) {
    IntArrayList found = new IntArrayList();
    BitSet seen = new BitSet(size());
    Edges edges = forwards ? successors : predecessors;
    for (int index = -1; index < found.size(); index++) {
      int from = index < 0 ? block : found.get(index);
      if (index < 0 || safepoints[from] == NONE) {
        for (int edge = edges.first(from); edge < edges.first(from + 1); edge++) {
          int to = edges.target(edge);
          if (!seen.get(to)) {
            seen.set(to);
            found.add(to);
          }
        }
      }
    }
    return found;
  }

  private IntArrayList successors(int block) {
    IntArrayList blocks = new IntArrayList(2);
    for (int edge = successors.first(block); edge < successors.first(block + 1); edge++) {
      blocks.add(successors.target(edge));
    }
    return blocks;
  }

  private void addEdge(IntArrayList found, Instructions code, int from, int offset) {
    if (offset < 0 || code.length(offset) == 0) {
      return;
    }
    int to = starts[from + 1] == offset ? from + 1 : Arrays.binarySearch(starts, offset);
    if (to >= 0) {
      found.add(Edges.edge(from, to));
    }
  }

  /** Makes each safepoint a block, and returns the offset at which each starts, or NONE. */
  private static int[] placeSafepoints(Instructions code, int[] pcOffsets) {
    int[] offsets = new int[pcOffsets.length];
    for (int safepoint = 0; safepoint < pcOffsets.length; safepoint++) {
      int offset = instructionOf(code, pcOffsets[safepoint]);
      offsets[safepoint] = offset;
      if (offset != NONE) {
        code.leaders.set(offset);
        code.leaders.set(offset + code.length(offset));
      }
    }
    return offsets;
  }

  /** The call that ends at a PcDesc's offset, or else another instruction that starts there. */
  private static int instructionOf(Instructions code, int pcOffset) {
    if (pcOffset < 0) {
      return NONE;
    }
    for (int offset = Math.max(0, pcOffset - LONGEST_CALL); offset < pcOffset; offset++) {
      if (code.length(offset) == pcOffset - offset && code.isCall(offset)) {
        return offset;
      }
    }
    return code.length(pcOffset) > 0 && !code.isCall(pcOffset) ? pcOffset : NONE;
  }
}
