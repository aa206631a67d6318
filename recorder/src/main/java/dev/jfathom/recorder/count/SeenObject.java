package dev.jfathom.recorder.count;

/**
 * An object that was seen on an allocation slow path, and the bytes that it represents.
 *
 * @param <O> where it was allocated
 */
final class SeenObject<O> {
  final O origin;
  final Kind kind;

  /** When the object was seen. */
  final long hitNanos;

  /** The time to record, which is the same for all objects of one window of the rate limiter. */
  final long rowNanos;

  /** How many hits it represents. */
  final double scale;

  /** The bytes that it represents outside TLABs. */
  double outsideBytes;

  double tlabBytes;

  SeenObject(O origin, Kind kind, long hitNanos, long rowNanos, double scale) {
    this.origin = origin;
    this.kind = kind;
    this.hitNanos = hitNanos;
    this.rowNanos = rowNanos;
    this.scale = scale;
  }

  boolean isScaled() {
    return scale > 1;
  }

  double bytes() {
    return outsideBytes + tlabBytes;
  }

  void multiply(double factor) {
    outsideBytes *= factor;
    tlabBytes *= factor;
  }
}
