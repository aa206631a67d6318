package dev.jfathom.core.diff;

import dev.jfathom.core.profile.StackTable;
import java.util.List;
import java.util.function.Function;

/** Measures and judges the change of each node and each method of a merged tree. */
final class Changes {
  /**
   * One of the profiles.
   *
   * @param nodes for each stack of its view, the number in the merged tree
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Source(Side side, Observations observations, int[] nodes) {}

  /**
   * The share of the whole profile that any method may gain or lose between identical runs, per
   * unit of {@link DiffOptions#noise}. It comes to 1% by default, and allows for the JIT moving
   * some time between methods.
   */
  private static final double SLACK_PER_NOISE = 0.04;

  /** If the program's share is below this, as with page faults, all samples count as its own. */
  private static final double LEAST_PROGRAM_SHARE = 0.02;

  private static final double STANDARD_ERRORS = 3;

  /** Sums of the same weights in another order differ by less than this fraction. */
  private static final double ROUNDING = 1e-10;

  private final Weights steady;
  private final Weights bursty;
  private final double allBefore;
  private final double allAfter;
  private final double wholeRatio;
  private final Significance nodeTest;
  private final Significance methodTest;

  Changes(MergedTree tree, Source before, Source after, Basis basis, double noise) {
    Tallies steadySelf = new Tallies(tree.stacks.size());
    Tallies burstySelf = new Tallies(tree.stacks.size());
    boolean hasProgram =
        Math.max(before.observations().programShare(), after.observations().programShare())
            >= LEAST_PROGRAM_SHARE;
    Tallies others = hasProgram ? burstySelf : steadySelf;
    before.observations().addTo(steadySelf, others, before.nodes(), /* isBefore= */ true);
    after.observations().addTo(steadySelf, others, after.nodes(), /* isBefore= */ false);
    steady = new Weights(tree, steadySelf);
    bursty = new Weights(tree, burstySelf);
    allBefore = steady.allBefore() + bursty.allBefore();
    allAfter = steady.allAfter() + bursty.allAfter();
    wholeRatio = after.side().amount() / before.side().amount();

    double ratio = allAfter / allBefore / wholeRatio;
    double factor = 1 + noise;
    if (basis instanceof Basis.Share && steady.allBefore() > 0 && steady.allAfter() > 0) {
      // A burst shifts all shares, so they are tested as shares of the program's own samples.
      ratio = steady.allAfter() / steady.allBefore();
      factor *= Math.exp(STANDARD_ERRORS * errorOfSums(steady));
    }
    // Time with unknown stacks may belong to any method. So if one profile has more of it, every
    // method is allowed to differ by that much more.
    double unknown =
        factor
            * (before.observations().unknownWeight()
                - after.observations().unknownWeight() / ratio);
    double slack = SLACK_PER_NOISE * noise * allBefore;
    RateTest test =
        new RateTest(ratio, factor, slack + Math.max(0, unknown), slack + Math.max(0, -unknown));
    nodeTest = new Significance(steady, bursty, test, List.of(w -> w.nodeSelf, w -> w.nodeTotal));
    methodTest =
        new Significance(steady, bursty, test, List.of(w -> w.methodSelf, w -> w.methodTotal));
  }

  Change nodeSelf(int node) {
    return change(nodeTest, weights -> weights.nodeSelf, node);
  }

  Change nodeTotal(int node) {
    return change(nodeTest, weights -> weights.nodeTotal, node);
  }

  Change methodSelf(int frame) {
    return change(methodTest, weights -> weights.methodSelf, frame);
  }

  Change methodTotal(int frame) {
    return change(methodTest, weights -> weights.methodTotal, frame);
  }

  /** The change of the whole profile, tested in the same way as a method's. */
  Change whole() {
    return change(methodTest, weights -> weights.nodeTotal, StackTable.EMPTY);
  }

  double resolution() {
    return methodTest.resolution();
  }

  private Change change(Significance test, Function<Weights, Tallies> measure, int index) {
    Tallies one = measure.apply(steady);
    Tallies other = measure.apply(bursty);
    double before = share(one.before[index] + other.before[index], allBefore);
    double after = share(one.after[index] + other.after[index], allAfter);
    double growth = after * wholeRatio - before;
    return new Change(before, after, growth, test.confirms(measure, index, growth));
  }

  private static double share(double part, double all) {
    return part > all * (1 - ROUNDING) ? 1 : part / all;
  }

  /** The relative error that samples of unequal weight give to the ratio of the two sums. */
  private static double errorOfSums(Weights weights) {
    double squares = weights.nodeTotal.squares[StackTable.EMPTY];
    double excess = Math.max(0, squares - weights.allBefore() - weights.allAfter());
    return Math.sqrt(excess / (weights.allBefore() * weights.allAfter()));
  }
}
