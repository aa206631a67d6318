package dev.jfathom.recorder.suspend;

/**
 * Decides how many samples a snapshot is worth, for the threads of a process that run too rarely to
 * be polled. Most of those are never found running, so their CPU time is tracked as one sum.
 *
 * <p>A sweep reads each such thread once, so a thread that it finds running represents the time
 * since the previous sweep. That is scaled to the CPU time that these threads use together.
 */
final class SweepWeights {
  /** A difference between the samples and the CPU clock is made up over this many snapshots. */
  private static final int SETTLING_SNAPSHOTS = 8;

  /** How many sweeps' worth of CPU time the scale is averaged over. */
  private static final int REMEMBERED_SNAPSHOTS = 64;

  /**
   * The most that a snapshot's weight is scaled up. Time in runs too short to be caught must stay
   * unsampled, and not go to the longer ones.
   */
  private static final double MAX_SCALE = 2.5;

  /**
   * The samples may exceed the CPU clock by this many, since the clock lags and is read earlier.
   */
  private static final int PERIODS_AHEAD = 2;

  private final long periodNanos;
  private long unsampledNanos;
  private long sampledSystemNanos;
  private double recentCpu;
  private double recentFound;
  private long gapNanos;
  private double worthNanos;

  /** The part of a sample that is left over from the last snapshot. */
  private double fraction;

  /**
   * {@code phase} is the initial fraction of a sample, from 0 to 1. It is random so that rounding
   * favours no thread.
   */
  SweepWeights(long periodNanos, double phase) {
    this.periodNanos = periodNanos;
    recentCpu = (double) SETTLING_SNAPSHOTS * periodNanos;
    recentFound = recentCpu;
    fraction = phase;
  }

  /**
   * Sets one weight for all snapshots of a sweep, so that their order does not matter.
   *
   * @param usedNanos the CPU time that the threads have used since the last sweep
   */
  void beginSweep(long gapNanos, long usedNanos) {
    this.gapNanos = gapNanos;
    double memory = (double) REMEMBERED_SNAPSHOTS * Math.max(gapNanos, periodNanos);
    double kept = memory / (memory + Math.max(0, usedNanos));
    double scale = Math.max(0, recentCpu) / recentFound;
    double fair = gapNanos * scale + (double) unsampledNanos / SETTLING_SNAPSHOTS;
    recentCpu = recentCpu * kept + usedNanos;
    recentFound *= kept;
    unsampledNanos += usedNanos;
    double affordable = (double) Math.max(0, unsampledNanos) + PERIODS_AHEAD * periodNanos;
    worthNanos = Math.clamp(fair, 0, Math.min(MAX_SCALE * gapNanos, affordable));
  }

  /** The samples due to a thread that this sweep has found runnable. */
  int due() {
    if (unsampledNanos < -SETTLING_SNAPSHOTS * worthNanos) {
      return 0;
    }
    fraction += worthNanos / periodNanos;
    int count = (int) fraction;
    fraction -= count;
    return count;
  }

  /**
   * Limits the due samples of a thread in a system call, as {@link SampleWeights#allowInSystemCall}
   * does. The system time is that of all swept threads.
   */
  int allowInSystemCall(int count, long systemNanos) {
    int allowed = Math.clamp((systemNanos - sampledSystemNanos) / periodNanos, 0, count);
    sampledSystemNanos += allowed * periodNanos;
    return allowed;
  }

  /** Deducts samples that were taken, or that were due to a thread that cannot be suspended. */
  void noteSampled(int count) {
    if (count > 0) {
      unsampledNanos -= count * periodNanos;
      recentFound += gapNanos * (count * periodNanos / worthNanos);
    }
  }
}
