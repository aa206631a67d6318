package dev.jfathom.core.diff;

/**
 * How one method, or one node of the call tree, changed.
 *
 * @param before its share of the first profile, from 0 to 1
 * @param after its share of the second
 * @param growth the change in its amount on the comparison's {@link Basis}, as a fraction of the
 *     first profile's whole amount; negative if it shrank
 * @param significant whether the change is more than noise explains
 */
public record Change(double before, double after, double growth, boolean significant) {
  public boolean appeared() {
    return before == 0 && after > 0;
  }

  public boolean vanished() {
    return before > 0 && after == 0;
  }
}
