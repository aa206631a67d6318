package dev.jfathom.recorder;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Compares the number of samples with the number that the measured CPU time should have given.
 *
 * @param kernelHidden whether time in the kernel gave no samples
 * @param otherCause the likely cause of whatever else is missing
 */
record Shortfall(
    CpuUse cpu,
    long periodNanos,
    long samples,
    long lost,
    boolean kernelHidden,
    String otherCause) {
  static final String LOST = "[lost samples]";
  static final String KERNEL = "[kernel time not allowed]";
  static final String BEYOND_BUDGET = "[threads beyond the descriptor budget]";
  static final String BETWEEN_SAMPLES = "[between samples]";
  static final String NOT_CAUGHT = "[threads not caught running]";

  private static final double TOLERATED_SHARE = 0.02;

  /**
   * Tolerance for rounding: even one thread leaves an unfinished period on each CPU that it used.
   */
  private static final int ROUNDING_PERIODS = 4;

  /** The missing samples by likely cause; empty if few are missing. */
  Map<String, Integer> byCause() {
    long expected = cpu.nanos() / periodNanos;
    long missing = expected - samples;
    Map<String, Integer> causes = new LinkedHashMap<>();
    if (missing > ROUNDING_PERIODS && missing > TOLERATED_SHARE * expected) {
      missing -= blame(causes, LOST, Math.min(missing, lost));
      if (kernelHidden) {
        missing -= blame(causes, KERNEL, Math.min(missing, cpu.kernelNanos() / periodNanos));
      }
      blame(causes, otherCause, missing);
    }
    return causes;
  }

  private static long blame(Map<String, Integer> causes, String cause, long count) {
    if (count > 0) {
      causes.put(cause, Math.clamp(count, 0, Integer.MAX_VALUE));
    }
    return count;
  }
}
