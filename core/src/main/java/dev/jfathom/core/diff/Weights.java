package dev.jfathom.core.diff;

import dev.jfathom.core.profile.StackTable;

/** Sums samples of two profiles for each node of their merged tree, and for each method. */
final class Weights {
  final Tallies nodeSelf;
  final Tallies nodeTotal;
  final Tallies methodSelf;
  final Tallies methodTotal;

  /** Takes each node's self weight, and computes the totals from that. */
  Weights(MergedTree tree, Tallies nodeSelf) {
    this.nodeSelf = nodeSelf;
    nodeTotal = new Tallies(tree.stacks.size());
    methodSelf = new Tallies(tree.frames.size());
    methodTotal = new Tallies(tree.frames.size());
    addCallees(tree.stacks);
    addMethods(tree);
  }

  double allBefore() {
    return nodeTotal.before[StackTable.EMPTY];
  }

  double allAfter() {
    return nodeTotal.after[StackTable.EMPTY];
  }

  private void addCallees(StackTable stacks) {
    for (int stack = stacks.size() - 1; stack > StackTable.EMPTY; stack--) {
      nodeTotal.add(stack, nodeSelf, stack);
      nodeTotal.add(stacks.parent(stack), nodeTotal, stack);
    }
  }

  private void addMethods(MergedTree tree) {
    StackTable stacks = tree.stacks;
    int[] lastCountedFor = new int[methodTotal.size()];
    for (int stack = 1; stack < stacks.size(); stack++) {
      if (nodeSelf.isEmpty(stack)) {
        continue;
      }
      methodSelf.add(stacks.frame(stack), nodeSelf, stack);
      int parent = stacks.parent(stack);
      if (tree.frames.get(stacks.frame(stack)).kind().isClass() && parent != StackTable.EMPTY) {
        methodSelf.add(stacks.frame(parent), nodeSelf, stack);
      }
      for (int at = stack; at != StackTable.EMPTY; at = stacks.parent(at)) {
        if (lastCountedFor[stacks.frame(at)] != stack) {
          lastCountedFor[stacks.frame(at)] = stack;
          methodTotal.add(stacks.frame(at), nodeSelf, stack);
        }
      }
    }
  }
}
