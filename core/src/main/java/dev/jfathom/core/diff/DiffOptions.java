package dev.jfathom.core.diff;

import org.jspecify.annotations.Nullable;

/**
 * How to compare two profiles.
 *
 * @param basis null to choose it by how the profiles were recorded
 * @param noise the fraction by which a method's amount may differ between equal runs, apart from
 *     sampling noise
 */
public record DiffOptions(@Nullable Basis basis, double noise) {
  /**
   * The default noise, which is enough for shared hosts, as measured by {@code
   * scripts/false-alarms}.
   */
  public static final double DEFAULT_NOISE = 0.25;

  public static final DiffOptions DEFAULT = new DiffOptions(null, DEFAULT_NOISE);
}
