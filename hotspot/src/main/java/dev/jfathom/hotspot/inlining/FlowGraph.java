package dev.jfathom.hotspot.inlining;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.CodeTracer.Event;
import dev.jfathom.core.arch.CodeTracer.Flow;
import dev.jfathom.core.memory.Memory;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The basic blocks of a compiled method, numbered in the order of their addresses. An instruction
 * that is a safepoint is a block of its own. The graph is incomplete: jumps through tables and to
 * exception handlers have no edges.
 */
final class FlowGraph {
  static final int NONE = -1;

  /** HotSpot's compilers give up on a method that grows beyond this. */
  static final int MAX_CODE_BYTES = 1 << 19;

  private static final int MAX_STEPS_TO_BRANCH = 8;

  private final int[] starts;
  private final int[] ends;
  private final int[] safepoints;
  private final BitSet calls = new BitSet();
  private final BitSet returns = new BitSet();
  private final Edges successors;
  private final Edges predecessors;

  /**
   * Decodes the code in [start, start + size).
   *
   * @param pcOffsets those of the safepoints' PcDescs, sorted: a call's end, or the start of a poll
   *     or of an instruction that may trap
   */
  FlowGraph(CodeTracer tracer, Memory code, long start, int size, int[] pcOffsets) {
    @Nullable Flow[] flows = new Flow[size];
    BitSet leaders = decode(tracer, code, start, flows);
    int[] safepointByOffset = new int[size];
    Arrays.fill(safepointByOffset, NONE);
    placeSafepoints(flows, pcOffsets, safepointByOffset, leaders);
    starts = leaders.stream().filter(offset -> offset < size && flows[offset] != null).toArray();
    ends = new int[starts.length];
    safepoints = new int[starts.length];
    LongArrayList found = new LongArrayList();
    for (int block = 0; block < starts.length; block++) {
      Flow last = null;
      int end = starts[block];
      while (end < size && (last == null || !leaders.get(end))) {
        Flow flow = flows[end];
        if (flow == null) {
          break;
        }
        last = flow;
        end += flow.length();
      }
      ends[block] = end;
      safepoints[block] = safepointByOffset[starts[block]];
      if (last != null) {
        calls.set(block, last.event() == Event.CALL);
        returns.set(block, last.event() == Event.RETURN);
        addEdge(found, block, last.next() - start);
        addEdge(found, block, last.branch() - start);
      }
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
    return block >= 0 && offset < ends[block] ? block : NONE;
  }

  /** The index in {@code pcOffsets} of the safepoint that a block is, or {@link #NONE}. */
  int safepoint(int block) {
    return safepoints[block];
  }

  int end(int block) {
    return ends[block];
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

  private void addEdge(LongArrayList found, int from, long offset) {
    int to = Arrays.binarySearch(starts, Math.clamp(offset, -1, MAX_CODE_BYTES));
    if (to >= 0) {
      found.add(Edges.edge(from, to));
    }
  }

  /**
   * Decodes by following every branch from the start, and then from each gap that is left. Unlike a
   * linear sweep, this stays aligned with instruction boundaries. Returns the offsets where blocks
   * begin.
   */
  private static BitSet decode(CodeTracer tracer, Memory code, long start, @Nullable Flow[] flows) {
    int size = flows.length;
    BitSet leaders = new BitSet(size);
    BitSet covered = new BitSet(size);
    IntArrayList pending = new IntArrayList();
    for (int gap = 0; gap < size; gap = covered.nextClearBit(gap + 1)) {
      leaders.set(gap);
      pending.add(gap);
      while (!pending.isEmpty()) {
        int offset = pending.removeLast();
        Flow flow =
            covered.get(offset) ? null : tracer.flowAt(code, start + offset, start, start + size);
        if (flow == null) {
          continue;
        }
        int end = offset + flow.length();
        flows[offset] = flow;
        covered.set(offset, end);
        boolean endsBlock = flow.next() != start + end || flow.branch() != 0;
        if (endsBlock) {
          leaders.set(end);
        }
        for (long target : new long[] {flow.branch() - start, flow.next() - start}) {
          if (target >= 0 && target < size) {
            leaders.set((int) target, endsBlock || leaders.get((int) target));
            pending.add((int) target);
          }
        }
      }
    }
    return leaders;
  }

  private static void placeSafepoints(
      @Nullable Flow[] flows, int[] pcOffsets, int[] safepointByOffset, BitSet leaders) {
    int takenByCall = NONE;
    for (int offset = 0; offset < flows.length; offset++) {
      Flow flow = flows[offset];
      if (flow == null) {
        continue;
      }
      boolean isCall = flow.event() == Event.CALL;
      int safepoint = Arrays.binarySearch(pcOffsets, isCall ? offset + flow.length() : offset);
      if (safepoint >= 0 && safepoint != takenByCall) {
        takenByCall = isCall ? safepoint : takenByCall;
        safepointByOffset[offset] = safepoint;
        leaders.set(offset);
        leaders.set(offset + flow.length());
      }
    }
  }
}
