package dev.jfathom.core.diff;

import dev.jfathom.core.profile.StackTable;
import java.util.stream.IntStream;

/**
 * Judges a family of shares at once, so that the chance of any false alarm in the whole family is
 * at most {@link Diff#FALSE_ALARM_RATE}.
 *
 * <p>Each share gives a table of two by two: inside or outside, before or after. Its evidence is
 * the log-likelihood ratio against one common share, and {@code 2 exp(-evidence)} bounds the chance
 * of so uneven a table. Unlike a z-score, that holds far out in the tail, for a handful of samples,
 * and for profiles of very different sizes. The rate is divided among the shares that have enough
 * samples to raise an alarm at all (Bonferroni's correction, as refined by Tarone).
 */
final class Significance {
  /** Sums differ by their order. Where all is inside, that must not pass for samples outside. */
  private static final double ROUNDING = 1e-10;

  private final double allBefore;
  private final double allAfter;
  private final double allSquares;
  private final double threshold;

  /** The shares are of the root of a call tree, whose nodes have {@code totals}. */
  Significance(Tallies totals, Tallies... family) {
    allBefore = totals.before[StackTable.EMPTY];
    allAfter = totals.after[StackTable.EMPTY];
    allSquares = totals.squares[StackTable.EMPTY];
    long candidates = 0;
    for (Tallies tallies : family) {
      candidates +=
          IntStream.range(0, tallies.size())
              .filter(index -> greatestEvidence(tallies, index) > threshold(1))
              .count();
    }
    threshold = threshold(Math.max(1, candidates));
  }

  Change judge(Tallies tallies, int index) {
    double before = tallies.before[index];
    double after = tallies.after[index];
    return new Change(
        before / allBefore,
        after / allAfter,
        evidence(before, after, tallies.squares[index]) > threshold);
  }

  /** About the least that a share of a half must move by to be significant; at most 1. */
  double resolution() {
    double sampleWeight = allSquares / (allBefore + allAfter);
    return Math.min(1, Math.sqrt(threshold / 2 * sampleWeight * (1 / allBefore + 1 / allAfter)));
  }

  private static double threshold(long candidates) {
    return Math.log(2 * candidates / Diff.FALSE_ALARM_RATE);
  }

  /** The evidence if the same samples had fallen as unevenly as they can. */
  private double greatestEvidence(Tallies tallies, int index) {
    double inside = tallies.before[index] + tallies.after[index];
    double mostBefore = Math.min(inside, allBefore);
    double mostAfter = Math.min(inside, allAfter);
    return Math.max(
        evidence(mostBefore, inside - mostBefore, tallies.squares[index]),
        evidence(inside - mostAfter, mostAfter, tallies.squares[index]));
  }

  private double evidence(double before, double after, double squares) {
    double inside = before + after;
    double outsideBefore = Math.max(0, allBefore - before);
    double outsideAfter = Math.max(0, allAfter - after);
    double outside = outsideBefore + outsideAfter;
    if (inside == 0 || outside == 0) {
      return 0;
    }
    // A few heavy samples say less than many light ones of the same sum, so each half of the table
    // is scaled to its effective number of samples (Kish's). That keeps the ratio of the odds.
    double insideScale = inside / squares;
    double outsideScale = outside / (allSquares * (1 + ROUNDING) - squares);
    return likelihoodRatio(
        before * insideScale,
        after * insideScale,
        outsideBefore * outsideScale,
        outsideAfter * outsideScale);
  }

  private static double likelihoodRatio(
      double inBefore, double inAfter, double outBefore, double outAfter) {
    double before = inBefore + outBefore;
    double after = inAfter + outAfter;
    double share = (inBefore + inAfter) / (before + after);
    return cell(inBefore, before * share)
        + cell(inAfter, after * share)
        + cell(outBefore, before * (1 - share))
        + cell(outAfter, after * (1 - share));
  }

  private static double cell(double observed, double expected) {
    return observed > 0 && expected > 0 ? observed * Math.log(observed / expected) : 0;
  }
}
