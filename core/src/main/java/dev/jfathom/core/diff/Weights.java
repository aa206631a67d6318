package dev.jfathom.core.diff;

import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.view.View;

/** Sums the samples of two profiles for each node of their merged tree, and for each method. */
final class Weights {
  /**
   * One of the profiles.
   *
   * @param mergedStacks for each stack of the view, its number in the merged tree
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Source(Profile profile, View view, int[] mergedStacks) {}

  final Tallies nodeSelf;
  final Tallies nodeTotal;
  final Tallies methodSelf;
  final Tallies methodTotal;

  Weights(MergedTree tree, Source before, Source after) {
    nodeSelf = new Tallies(tree.stacks.size());
    nodeTotal = new Tallies(tree.stacks.size());
    methodSelf = new Tallies(tree.frames.size());
    methodTotal = new Tallies(tree.frames.size());
    addSamples(before, nodeSelf.before);
    addSamples(after, nodeSelf.after);
    addCallees(tree.stacks);
    addMethods(tree);
  }

  private void addSamples(Source source, double[] weights) {
    Samples samples = source.profile().samples();
    View view = source.view();
    double unit = typicalWeight(samples, view);
    for (int row = 0; row < samples.size(); row++) {
      if (counts(samples, view, row)) {
        int stack = source.mergedStacks()[view.stackOfRow(row)];
        double weight = samples.weight(row) / unit;
        weights[stack] += weight;
        nodeSelf.squares[stack] += weight * weight / observations(source.profile(), row);
      }
    }
  }

  /** The samples of a wait are no separate draws: one look at a thread may have given several. */
  private static double observations(Profile profile, int row) {
    int count = profile.samples().count(row);
    double step = (double) profile.event().stepNanos();
    return step == 0 ? count : Math.clamp(count * step / Event.LONGEST_LOOK_NANOS, 1, count);
  }

  /** The geometric mean, which a few huge samples hardly move. */
  private static double typicalWeight(Samples samples, View view) {
    double logarithms = 0;
    long count = 0;
    for (int row = 0; row < samples.size(); row++) {
      if (counts(samples, view, row)) {
        logarithms +=
            samples.count(row) * Math.log((double) samples.weight(row) / samples.count(row));
        count += samples.count(row);
      }
    }
    return Math.exp(logarithms / count);
  }

  private static boolean counts(Samples samples, View view, int row) {
    return view.stackOfRow(row) != View.LEFT_OUT
        && samples.count(row) > 0
        && samples.weight(row) > 0;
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
