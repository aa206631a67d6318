package dev.jfathom.core.diff;

/**
 * The evidence that an amount changed by more than equal runs differ. Weights are in units of a
 * typical sample of their own profile.
 *
 * <p>Of the samples that a method has in both profiles together, the number in the second is
 * binomial, with odds that follow from the ratio of the true amounts. The evidence is the
 * log-likelihood ratio against the greatest ratio that counts as no change. By Chernoff's bound,
 * {@code exp(-evidence)} bounds the chance of such an uneven split, even for a handful of samples.
 *
 * @param ratio the weight in the second profile that equals a weight of 1 in the first
 * @param factor by which an amount may differ between equal runs
 * @param growthSlack the weight, in the first profile, by which an amount may grow beyond that
 * @param shrinkSlack the same, by which it may shrink
 */
record RateTest(double ratio, double factor, double growthSlack, double shrinkSlack) {
  /** Positive for growth, negative for a decrease, and 0 if the change is within the noise. */
  double evidence(double before, double after, double squares) {
    if (squares == 0) {
      return 0;
    }
    // A few heavy samples are weaker evidence than many light ones with the same sum, so the
    // weights are scaled to Kish's effective sample size.
    double scale = (before + after) / squares;
    return after > before * ratio
        ? scale * excess(after - growthSlack * ratio, before, factor * ratio)
        : -scale * excess(before - shrinkSlack, after, factor / ratio);
  }

  /** The log-likelihood ratio against {@code larger} being at most {@code odds} times the other. */
  private static double excess(double larger, double smaller, double odds) {
    if (larger <= smaller * odds) {
      return 0;
    }
    double expectedSmaller = (larger + smaller) / (1 + odds);
    return larger * Math.log(larger / (expectedSmaller * odds))
        + (smaller > 0 ? smaller * Math.log(smaller / expectedSmaller) : 0);
  }
}
