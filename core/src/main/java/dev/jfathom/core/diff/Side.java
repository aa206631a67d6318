package dev.jfathom.core.diff;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.view.View;

/**
 * One of two compared profiles, with the compared event alone.
 *
 * @param samples those that the filters leave
 * @param weight the total weight of those samples, in the event's unit
 * @param amount the weight on the comparison's basis, in the unit of {@link Diff#event()}
 */
public record Side(Profile profile, long samples, long weight, double amount) {
  private static final double NANOS_PER_SECOND = 1e9;

  /** Makes a side whose amount is the total weight of the view. */
  static Side of(Profile profile, View view, String which) {
    if (view.weight() <= 0) {
      String cure =
          view.samplesLeftOut() > 0
              ? "-I and -X filter out all of them; loosen the patterns"
              : "record the program while it works";
      throw new SetupException("the " + which + " profile has no samples to compare: " + cure);
    }
    double amount = (double) view.weight() / profile.event().scale();
    return new Side(profile, view.samples(), view.weight(), amount);
  }

  /** Whether a profile has only counts, with no unit. */
  static boolean hasOnlyCounts(Profile profile) {
    return !profile.info().isTimed() || profile.event().equals(Event.UNKNOWN);
  }

  static double seconds(RecordingInfo info) {
    return Math.max(1, info.recordedTime().toNanos()) / NANOS_PER_SECOND;
  }

  /** Treats each count as one sample that has the mean weight of the other side's samples. */
  Side weighedLike(Side other) {
    return withAmount(amount * other.weight / other.samples);
  }

  Side on(Basis basis, boolean isBefore) {
    RecordingInfo info = profile.info();
    if (basis instanceof Basis.Second && !info.isTimed()) {
      throw new SetupException(
          "collapsed stacks have no times; give the length of each recording in seconds with"
              + " --work, as in --work 30,60");
    }
    double divisor =
        switch (basis) {
          case Basis.Run _ -> info.recordings();
          case Basis.Second _ -> seconds(info);
          case Basis.Work work -> isBefore ? work.before() : work.after();
          case Basis.Total _ -> 1;
          case Basis.Share _ -> amount;
        };
    return withAmount(amount / divisor);
  }

  private Side withAmount(double other) {
    return new Side(profile, samples, weight, other);
  }
}
