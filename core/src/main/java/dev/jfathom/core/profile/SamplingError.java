package dev.jfathom.core.profile;

import com.carrotsearch.hppc.LongDoubleHashMap;
import java.util.BitSet;
import java.util.Optional;

/**
 * How far estimates of bytes and counts may be off by chance, with 95% confidence.
 *
 * <p>Their samples have unequal weights, and those with the same time were taken in one window, so
 * they are not independent. The margins are those of a profile with equal, independent samples of
 * {@code sampleWeight} each. They err on the safe side where a window holds a mix of stacks.
 *
 * @param sampleWeight the variance of the total over the total, in the event's unit
 */
public record SamplingError(double sampleWeight) {
  private static final double Z = 1.96;

  /** The error of the main event. Empty if it measures time, or if every occurrence was sampled. */
  public static Optional<SamplingError> of(Profile profile) {
    return sumsOf(profile).error();
  }

  /** The sums behind an error. Those of a recording's slices add up to those of the whole. */
  record Sums(double variance, double total) {
    Sums plus(Sums other) {
      return new Sums(variance + other.variance, total + other.total);
    }

    Optional<SamplingError> error() {
      return variance > 0 ? Optional.of(new SamplingError(variance / total)) : Optional.empty();
    }
  }

  static Sums sumsOf(Profile profile) {
    Event event = profile.event();
    boolean isCount = event.kind() == Event.Kind.COUNTER;
    if (!(isCount || event.kind() == Event.Kind.ALLOC) || event.equals(Event.UNKNOWN)) {
      return new Sums(0, 0);
    }
    Samples samples = profile.samples();
    LongDoubleHashMap weightByTime = new LongDoubleHashMap();
    EarliestTimes earliest = new EarliestTimes(samples);
    int timesToKeep = 2 * EarliestTimes.STEP;
    BitSet unsampled = Markers.unsampledStacks(profile);
    double total = 0;
    double variance = 0;
    for (int row = 0; row < samples.size(); row++) {
      if (unsampled.get(samples.stack(row))) {
        continue;
      }
      if (weightByTime.size() == timesToKeep) {
        // Forget the windows that no later row belongs to.
        long firstToCome = earliest.from(row);
        weightByTime.removeAll((long time) -> time < firstToCome);
        timesToKeep = 2 * Math.max(weightByTime.size(), EarliestTimes.STEP);
      }
      double weight = (double) samples.weight(row);
      total += weight;
      // The sampled occurrence itself is certain. Only the rest of the weight is an estimate.
      double uncertain = Math.max(0, weight - (isCount ? samples.count(row) : 0));
      if (samples.count(row) > 1) {
        variance += uncertain * weight / samples.count(row);
      } else if (uncertain > 0) {
        double earlier = weightByTime.addTo(samples.timeNanos(row), weight) - weight;
        variance += uncertain * (weight + 2 * earlier);
      }
    }
    return new Sums(variance, total);
  }

  /** The Agresti-Coull margin of error of a share, as a fraction of the whole. */
  public double ofShare(double part, double whole) {
    double samples = whole / sampleWeight + Z * Z;
    double share = (part / sampleWeight + Z * Z / 2) / samples;
    return Z * Math.sqrt(share * (1 - share) / samples);
  }

  /** The margin of a sum of weights, as a fraction of that sum. */
  public double ofSum(double weight) {
    return Z * Math.sqrt(sampleWeight / weight);
  }
}
