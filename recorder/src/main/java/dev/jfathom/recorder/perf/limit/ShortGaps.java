package dev.jfathom.recorder.perf.limit;

/**
 * Estimates the time between the calls of a tight loop, which is far shorter than the cost of a
 * breakpoint's hit.
 *
 * <p>A <em>calibration breakpoint</em> sits on the function's second instruction. The time from a
 * call's hit to its calibration hit is the cost of a hit and nothing else; from there to the next
 * call it is that cost plus the program's own gap. The difference is the gap, with noise of about a
 * microsecond that averages out over many calls.
 *
 * <p>An interrupt or a preemption is as likely in either half, so it makes outliers of both signs.
 * Long gaps are the program's own only where they clearly outnumber the negative ones of that size.
 */
final class ShortGaps {
  /**
   * The shortest gap that can be measured, since a hit also disturbs the CPU's caches and
   * predictors.
   */
  static final double RESOLUTION_NANOS = 25;

  /**
   * The most that a gap is lengthened because the code after a hit runs slower. A gap of 150 ns has
   * been measured as 290 on a busy host.
   */
  private static final double MAX_SLOWDOWN_NANOS = 150;

  private static final int MAX_GAPS = 4000;
  private static final int MAX_OUTLIERS = 256;

  /**
   * If a window differs from the average by more than this many standard errors, the program has
   * changed, and the average restarts.
   */
  private static final int SIGNIFICANT = 4;

  /**
   * Long gaps count as the program's own pauses only if they outnumber the negative ones by this
   * many standard deviations. Mistaking one interruption for a pause spoils a whole window.
   */
  private static final int PAUSE_SIGNIFICANT = 3;

  private double count;
  private double sum;
  private double sumOfSquares;

  // Counts of outliers, indexed by their size in powers of four.
  private final int[] positive = new int[Long.SIZE / 2 + 1];
  private final int[] negative = new int[Long.SIZE / 2 + 1];

  /** Takes the sums of one thread's short gaps in one window. */
  void add(int gaps, double gapSum, double gapSquares) {
    if (gaps == 0) {
      return;
    }
    double kept = Math.min(1, MAX_GAPS / (count + gaps));
    if (count > 0) {
      double error = deviation() * Math.sqrt(1 / count + 1.0 / gaps);
      kept = Math.abs(gapSum / gaps - sum / count) > SIGNIFICANT * error ? 0 : kept;
    }
    count = kept * count + gaps;
    sum = kept * sum + gapSum;
    sumOfSquares = kept * sumOfSquares + gapSquares;
  }

  /** The mean gap, but no less than the smallest that can be told from zero. */
  double meanNanos() {
    return count == 0
        ? RESOLUTION_NANOS
        : Math.max(sum / count, Math.max(RESOLUTION_NANOS, deviation() / Math.sqrt(count)));
  }

  /**
   * How far {@link #meanNanos} may be off: two standard errors, plus the slowdown that a hit
   * causes.
   */
  double marginNanos() {
    double slowdown = Math.min(meanNanos() / 2, MAX_SLOWDOWN_NANOS);
    return RESOLUTION_NANOS + slowdown + (count == 0 ? 0 : 2 * deviation() / Math.sqrt(count));
  }

  /** Takes a long gap, of either sign, that came after a short one. */
  void addOutlier(long gapNanos) {
    int size = sizeOf(gapNanos);
    int[] counts = gapNanos > 0 ? positive : negative;
    if (++counts[size] > MAX_OUTLIERS) {
      positive[size] /= 2;
      negative[size] /= 2;
    }
  }

  /** Whether such an outlier is better explained by an interruption than by the program. */
  boolean isInterruption(long gapNanos) {
    int size = sizeOf(gapNanos);
    int excess = positive[size] - negative[size];
    return gapNanos < 0 || excess <= PAUSE_SIGNIFICANT * Math.sqrt(positive[size] + negative[size]);
  }

  private double deviation() {
    return Math.sqrt(Math.max(0, sumOfSquares / count - (sum / count) * (sum / count)));
  }

  private static int sizeOf(long gapNanos) {
    return (Long.SIZE - Long.numberOfLeadingZeros(Math.abs(gapNanos))) / 2;
  }
}
