package dev.jfathom.hotspot.inlining;

import static dev.jfathom.hotspot.inlining.InlineTree.indexOf;
import static dev.jfathom.hotspot.inlining.InlineTree.nodeOf;
import static dev.jfathom.hotspot.inlining.InlineTree.position;

import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.hotspot.meta.Opcodes;
import java.util.function.IntPredicate;

/**
 * Searches the control flow of an {@link InlineTree}'s bytecodes as if they were one method. Each
 * search narrows the result down to the positions that it finds too.
 */
final class BytecodePaths {
  private static final int MAX_POSITIONS = 1 << 15;

  private final InlineTree tree;
  private final int outermost;
  private final IntPredicate endsPaths;
  private final IntArrayList pending = new IntArrayList();
  private final Visits visits;

  /**
   * Prepares for searches.
   *
   * @param outermost the node that paths do not leave
   * @param endsPaths for an invoke that has no inlined node, whether paths stop there
   */
  BytecodePaths(InlineTree tree, int outermost, IntPredicate endsPaths, Visits visits) {
    this.visits = visits;
    visits.beginSeries();
    this.tree = tree;
    this.outermost = outermost;
    this.endsPaths = endsPaths;
  }

  int outermost() {
    return outermost;
  }

  int searches() {
    return visits.searches();
  }

  /** The positions that every search has found; none if there was no search. */
  IntArrayList result() {
    return visits.common();
  }

  /** Finds what is reachable from {@code start}, including the invokes that end a path. */
  void from(int start) {
    visits.beginSearch();
    add(start);
    search(true);
  }

  /** Finds what can run once an invoke has returned. */
  void after(int invoke) {
    visits.beginSearch();
    addFollowing(invoke);
    search(true);
  }

  /** Finds the positions from which {@code end} is reachable, including itself. */
  void upTo(int end) {
    visits.beginSearch();
    add(end);
    search(false);
  }

  /** Finds what can run before the compiled method returns. */
  void upToReturn() {
    visits.beginSearch();
    addReturnsOf(InlineTree.ROOT);
    search(false);
  }

  private void search(boolean forwards) {
    for (int steps = 0; !pending.isEmpty(); steps++) {
      Undecidable.unless(steps < MAX_POSITIONS);
      if (forwards) {
        addSuccessors(pending.removeLast());
      } else {
        addPredecessors(pending.removeLast());
      }
    }
  }

  private void add(int position) {
    if (visits.visit(tree.slotOf(position), position)) {
      pending.add(position);
    }
  }

  private void addSuccessors(int position) {
    int opcode = tree.opcodeAt(position);
    if (Opcodes.isReturn(opcode)) {
      if (nodeOf(position) != outermost) {
        addFollowing(tree.invokeOf(nodeOf(position)));
      }
    } else if (!Opcodes.isInvoke(opcode)) {
      addFollowing(position);
    } else {
      int[] inlined = tree.inlinedAt(position);
      for (int node : inlined) {
        add(position(node, 0));
      }
      if (inlined.length == 0 && !endsPaths.test(position)) {
        addFollowing(position);
      }
    }
  }

  private void addPredecessors(int position) {
    int node = nodeOf(position);
    int index = indexOf(position);
    if (index == 0 && node != outermost) {
      add(tree.invokeOf(node));
    }
    Edges edges = tree.bytecodes(node).predecessors();
    for (int edge = edges.first(index); edge < edges.first(index + 1); edge++) {
      addEndOf(position(node, edges.target(edge)));
    }
  }

  /**
   * Adds the last position that runs for a bytecode. For an inlined invoke, adds the callee's
   * returns.
   */
  private void addEndOf(int position) {
    if (!Opcodes.isInvoke(tree.opcodeAt(position))) {
      add(position);
      return;
    }
    int[] inlined = tree.inlinedAt(position);
    for (int node : inlined) {
      addReturnsOf(node);
    }
    if (inlined.length == 0 && !endsPaths.test(position)) {
      add(position);
    }
  }

  private void addFollowing(int position) {
    int node = nodeOf(position);
    int index = indexOf(position);
    Edges edges = tree.bytecodes(node).successors();
    for (int edge = edges.first(index); edge < edges.first(index + 1); edge++) {
      add(position(node, edges.target(edge)));
    }
  }

  private void addReturnsOf(int node) {
    for (int index : tree.bytecodes(node).returns()) {
      add(position(node, index));
    }
  }
}
