package dev.jfathom.core.diff;

/**
 * What became of the share of one method, or of one node of the call tree.
 *
 * @param before its share of the first profile's weight, from 0 to 1
 * @param after its share of the second's
 * @param significant whether the difference is more than sampling noise explains
 */
public record Change(double before, double after, boolean significant) {
  /** Negative if it shrank. */
  public double growth() {
    return after - before;
  }

  public boolean appeared() {
    return before == 0 && after > 0;
  }

  public boolean vanished() {
    return before > 0 && after == 0;
  }
}
