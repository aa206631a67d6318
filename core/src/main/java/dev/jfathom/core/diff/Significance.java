package dev.jfathom.core.diff;

import dev.jfathom.core.profile.StackTable;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Judges a family of amounts at once, so that the chance of any false alarm in the whole family is
 * at most {@link Diff#FALSE_ALARM_RATE}. The rate is divided among the amounts that have enough
 * samples to raise an alarm at all (Bonferroni's correction, as refined by Tarone).
 *
 * <p>The program's own samples and the bursty ones (see {@link Cause}) are tested apart, so that
 * the noise of the second kind does not hide a change in the first.
 */
final class Significance {
  private static final int BISECTIONS = 40;
  private static final double GREATEST_RESOLUTION = 1000;

  private final Weights steady;
  private final Weights bursty;
  private final RateTest test;
  private final double threshold;

  Significance(
      Weights steady, Weights bursty, RateTest test, List<Function<Weights, Tallies>> family) {
    this.steady = steady;
    this.bursty = bursty;
    this.test = test;
    long candidates = 0;
    for (Function<Weights, Tallies> measure : family) {
      candidates += candidates(measure.apply(steady)) + candidates(measure.apply(bursty));
    }
    // The extra candidate is the whole profile.
    threshold = threshold(candidates + 1);
  }

  /** Whether an amount changed significantly, in the direction of {@code growth}. */
  boolean confirms(Function<Weights, Tallies> measure, int index, double growth) {
    double sign = Math.signum(growth);
    return sign * evidence(measure.apply(steady), index) > threshold
        || sign * evidence(measure.apply(bursty), index) > threshold;
  }

  /**
   * Roughly the smallest detectable growth, as a fraction, of half of the program's own samples.
   */
  double resolution() {
    double half = steady.allBefore() / 2;
    double squarePerWeight =
        steady.nodeTotal.squares[StackTable.EMPTY] / (steady.allBefore() + steady.allAfter());
    double low = 0;
    double high = GREATEST_RESOLUTION;
    for (int step = 0; step < BISECTIONS; step++) {
      double growth = (low + high) / 2;
      double after = half * test.ratio() * (1 + growth);
      if (test.evidence(half, after, (half + after) * squarePerWeight) > threshold) {
        high = growth;
      } else {
        low = growth;
      }
    }
    return high;
  }

  private static double threshold(long candidates) {
    return Math.log(2 * candidates / Diff.FALSE_ALARM_RATE);
  }

  private double evidence(Tallies tallies, int index) {
    return test.evidence(tallies.before[index], tallies.after[index], tallies.squares[index]);
  }

  /**
   * Counts the amounts that could be significant: they would be if one profile had all their
   * samples.
   */
  private long candidates(Tallies tallies) {
    return IntStream.range(0, tallies.size())
        .filter(index -> {
          double all = tallies.before[index] + tallies.after[index];
          double squares = tallies.squares[index];
          return Math.max(test.evidence(0, all, squares), -test.evidence(all, 0, squares))
              > threshold(1);
        })
        .count();
  }
}
