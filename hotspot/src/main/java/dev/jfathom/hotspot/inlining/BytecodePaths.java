package dev.jfathom.hotspot.inlining;

import static dev.jfathom.hotspot.inlining.InlineTree.indexOf;
import static dev.jfathom.hotspot.inlining.InlineTree.nodeOf;
import static dev.jfathom.hotspot.inlining.InlineTree.position;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntHashSet;
import dev.jfathom.hotspot.meta.Opcodes;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;

/**
 * Searches the bytecodes of an {@link InlineTree} as if they were one method.
 *
 * @param outermost the node that paths do not leave
 * @param endsPaths whether an invoke with no node of its own is one that paths do not pass
 */
record BytecodePaths(InlineTree tree, int outermost, IntPredicate endsPaths) {
  private static final int MAX_POSITIONS = 1 << 15;

  /** The positions that can run from one on. An invoke that ends a path is among them. */
  IntHashSet from(int start) {
    return search(true, add -> add.accept(start));
  }

  /** The positions that can run once an invoke has returned. */
  IntHashSet after(int invoke) {
    return search(true, add -> following(invoke, add));
  }

  /** The positions that can run up to one, and that one. */
  IntHashSet upTo(int end) {
    return search(false, add -> add.accept(end));
  }

  /** The positions that can run before the compiled method returns. */
  IntHashSet upToReturn() {
    return search(false, add -> returnsOf(InlineTree.ROOT, add));
  }

  private interface Seeds {
    void give(IntConsumer add);
  }

  private IntHashSet search(boolean forwards, Seeds seeds) {
    IntHashSet found = new IntHashSet(64);
    IntArrayList pending = new IntArrayList();
    IntConsumer add =
        position -> {
          if (found.add(position)) {
            pending.add(position);
          }
        };
    seeds.give(add);
    while (!pending.isEmpty()) {
      Undecidable.unless(found.size() <= MAX_POSITIONS);
      if (forwards) {
        successors(pending.removeLast(), add);
      } else {
        predecessors(pending.removeLast(), add);
      }
    }
    return found;
  }

  private void successors(int position, IntConsumer add) {
    int opcode = tree.opcodeAt(position);
    if (Opcodes.isReturn(opcode)) {
      if (nodeOf(position) != outermost) {
        following(tree.invokeOf(nodeOf(position)), add);
      }
    } else if (!Opcodes.isInvoke(opcode)) {
      following(position, add);
    } else {
      int[] inlined = tree.inlinedAt(position);
      for (int node : inlined) {
        add.accept(position(node, 0));
      }
      if (inlined.length == 0 && !endsPaths.test(position)) {
        following(position, add);
      }
    }
  }

  private void predecessors(int position, IntConsumer add) {
    int node = nodeOf(position);
    if (indexOf(position) == 0 && node != outermost) {
      add.accept(tree.invokeOf(node));
    }
    tree.bytecodes(node)
        .edges()
        .predecessors(indexOf(position), index -> endOf(position(node, index), add));
  }

  /** Gives what runs last of a bytecode, which for an inlined method is one of its returns. */
  private void endOf(int position, IntConsumer add) {
    if (!Opcodes.isInvoke(tree.opcodeAt(position))) {
      add.accept(position);
      return;
    }
    int[] inlined = tree.inlinedAt(position);
    for (int node : inlined) {
      returnsOf(node, add);
    }
    if (inlined.length == 0 && !endsPaths.test(position)) {
      add.accept(position);
    }
  }

  private void following(int position, IntConsumer add) {
    int node = nodeOf(position);
    tree.bytecodes(node)
        .edges()
        .successors(indexOf(position), index -> add.accept(position(node, index)));
  }

  private void returnsOf(int node, IntConsumer add) {
    for (int index : tree.bytecodes(node).returns()) {
      add.accept(position(node, index));
    }
  }
}
