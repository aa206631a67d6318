package dev.jfathom.recorder.count;

/**
 * Says how many of a thread's bytes each object on a slow path stands for.
 *
 * <p>An object is seen if it does not fit in the rest of its TLAB. That has a chance of about its
 * size over the TLAB's, so it stands for itself and for a TLAB less itself, on either path. To give
 * each TLAB to the object that opened it would rob large arrays: they go outside when they do not
 * fit, and leave the opening to a small object.
 *
 * <p>One TLAB's end can be met by several objects, so their claims are scaled to the TLABs taken.
 */
final class TlabWeights {
  // The sums fade, so that they follow the phases of a program.
  private static final double KEPT_PER_TLAB = 1 - 1.0 / 32;
  private static final double KEPT_PER_OUTSIDE = 1 - 1.0 / 1024;

  /** A TLAB is cut short at the end of a region, so its usual size is an average. */
  private static final double WEIGHT_OF_LATEST = 0.25;

  private double usualTlabBytes;
  private double taken;
  private double claimed;

  double inNewTlab(long objectBytes, long tlabBytes) {
    usualTlabBytes += (usualTlabBytes == 0 ? 1 : WEIGHT_OF_LATEST) * (tlabBytes - usualTlabBytes);
    double rest = Math.max(0, tlabBytes - objectBytes);
    taken = KEPT_PER_TLAB * taken + rest;
    claimed *= KEPT_PER_TLAB;
    return objectBytes + grant(rest);
  }

  double outsideTlab(long objectBytes) {
    taken *= KEPT_PER_OUTSIDE;
    claimed *= KEPT_PER_OUTSIDE;
    return objectBytes + grant(Math.max(0, usualTlabBytes - objectBytes));
  }

  private double grant(double claim) {
    claimed += claim;
    return claim == 0 ? 0 : claim * taken / claimed;
  }
}
