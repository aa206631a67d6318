package dev.jfathom.hotspot.inlining;

import static dev.jfathom.hotspot.inlining.InlineTree.ROOT;
import static dev.jfathom.hotspot.inlining.InlineTree.nodeOf;

import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.hotspot.code.NMethod;
import dev.jfathom.hotspot.inlining.Safepoints.Kind;
import dev.jfathom.hotspot.meta.Opcodes;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Finds the bytecodes that a block of machine code can have been compiled from. Each safepoint that
 * can directly precede or follow the block rules out those with no path from or to it.
 */
record Candidates(
    NMethod nmethod, InlineTree tree, FlowGraph graph, Safepoints safepoints, Visits visits) {
  /**
   * How many safepoints before a block, and how many after it, are used to rule out bytecodes. More
   * distant ones seldom rule out more.
   */
  private static final int MAX_SEARCHES = 4;

  /**
   * How many safepoints before a block, and how many after it, add their own positions to the
   * candidates. Halving it made the share of correct leaf frames in C2 code fall by two percentage
   * points.
   */
  private static final int MAX_NEIGHBOURS = 8;

  private static final int START = InlineTree.position(ROOT, 0);

  /**
   * Some bytecodes.
   *
   * @param positions never empty; some may occur twice
   * @param isOnlyCalled whether the invoke at a position was compiled to a call and nothing else
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and too many for boxed lists.
  record Found(int[] positions, IntPredicate isOnlyCalled) {}

  /** The candidates for a block. Pass {@link FlowGraph#NONE} for an instruction that is in none. */
  Found of(int block) {
    if (block == FlowGraph.NONE) {
      return anywhere();
    }
    boolean isSafepoint = safepoints.isSafepoint(block);
    if (isSafepoint && graph.endsInCall(block)) {
      return new Found(new int[] {safepoints.positionOf(block)}, _ -> true);
    }
    // An instruction that polls or may trap counts as the first of the code after its safepoint.
    IntArrayList before = isSafepoint ? new IntArrayList() : graph.reach(block, false);
    IntArrayList after = graph.reach(block, true);
    before.insert(0, block);
    if (!isSafepoint) {
      after.insert(0, block);
    }
    int outermost = enclosingLoop(before, after);
    for (IntPredicate isOnlyCalled :
        List.<IntPredicate>of(safepoints::isCalled, this::isCalledWithoutDispatch)) {
      BytecodePaths paths = new BytecodePaths(tree, outermost, isOnlyCalled, visits);
      searchFrom(before, paths);
      searchUpTo(after, paths);
      IntArrayList common = paths.result();
      if (!common.isEmpty()) {
        if (nmethod.kind() == FrameKind.COMPILED) {
          addNeighbours(before, true, outermost, common);
          addNeighbours(after, false, outermost, common);
        }
        return new Found(common.toArray(), isOnlyCalled);
      }
    }
    return anywhere();
  }

  /**
   * Whether an invoke was compiled to a call and nothing else. A dispatched call can also have its
   * likely callee inlined, behind a check of the receiver.
   */
  private boolean isCalledWithoutDispatch(int invoke) {
    int opcode = tree.opcodeAt(invoke);
    return opcode != Opcodes.INVOKEVIRTUAL
        && opcode != Opcodes.INVOKEINTERFACE
        && safepoints.isCalled(invoke);
  }

  private Found anywhere() {
    BytecodePaths paths = new BytecodePaths(tree, ROOT, _ -> false, visits);
    paths.from(START);
    IntArrayList positions = paths.result();
    // Invokes in exception handlers are on no path from the start, so add them separately.
    for (int invoke : tree.bytecodes(ROOT).invokes()) {
      positions.add(InlineTree.position(ROOT, invoke));
      for (int node : tree.inlinedAt(InlineTree.position(ROOT, invoke))) {
        positions.add(InlineTree.position(node, 0));
      }
    }
    return new Found(positions.toArray(), this::isCalledWithoutDispatch);
  }

  /**
   * The node of the loop whose poll comes both before and after a block; the root if there is none.
   * Without this, the code of any outer loop would be a candidate too.
   */
  private int enclosingLoop(IntArrayList before, IntArrayList after) {
    for (int poll : after.toArray()) {
      if (safepoints.isSafepoint(poll)
          && !graph.endsInCall(poll)
          && before.contains(poll)
          && Opcodes.isBranch(tree.opcodeAt(safepoints.positionOf(poll)))
          && !graph.returnsOnBothSides(poll)) {
        return nodeOf(safepoints.positionOf(poll));
      }
    }
    return ROOT;
  }

  /** Keeps the positions that each safepoint among the blocks, and the method's entry, reaches. */
  private void searchFrom(IntArrayList blocks, BytecodePaths paths) {
    for (int i = 0; i < blocks.size() && paths.searches() < MAX_SEARCHES; i++) {
      int block = blocks.get(i);
      if (isSafepointIn(paths.outermost(), block) && safepoints.surelyGoesOn(block)) {
        if (graph.endsInCall(block)) {
          paths.after(safepoints.positionOf(block));
        } else {
          paths.from(safepoints.positionOf(block));
        }
      } else if (block == 0 && !nmethod.isOsr() && paths.outermost() == ROOT) {
        paths.from(START);
      }
    }
  }

  /**
   * Keeps the positions that can reach each safepoint and each return among the blocks. Uncommon
   * traps are left out, since C2 may give one an earlier position, at which the interpreter
   * resumes.
   */
  private void searchUpTo(IntArrayList blocks, BytecodePaths paths) {
    int limit = paths.searches() + MAX_SEARCHES;
    for (int i = 0; i < blocks.size() && paths.searches() < limit; i++) {
      int block = blocks.get(i);
      if (isSafepointIn(paths.outermost(), block)
          && safepoints.kindOf(block) != Kind.UNCOMMON_TRAP) {
        paths.upTo(safepoints.positionOf(block));
      } else if (graph.endsInReturn(block) && paths.outermost() == ROOT) {
        paths.upToReturn();
      }
    }
  }

  /**
   * C2 moves code across branches, so the positions of the nearest safepoints are candidates too.
   */
  private void addNeighbours(
      IntArrayList blocks, boolean areBefore, int outermost, IntArrayList positions) {
    int limit = positions.size() + MAX_NEIGHBOURS;
    for (int i = 0; i < blocks.size() && positions.size() < limit; i++) {
      int block = blocks.get(i);
      if (isSafepointIn(outermost, block) && (!areBefore || safepoints.surelyGoesOn(block))) {
        positions.add(safepoints.positionOf(block));
      }
    }
  }

  private boolean isSafepointIn(int node, int block) {
    return safepoints.isSafepoint(block)
        && tree.commonNode(node, nodeOf(safepoints.positionOf(block))) == node;
  }
}
