package dev.jfathom.recorder.count;

/**
 * An object that was seen on a slow path, and the bytes that it stands for.
 *
 * @param <O> where it was allocated
 */
final class SeenObject<O> {
  final O origin;
  final Kind kind;

  /** When the object was seen. */
  final long hitNanos;

  /** The time to record, which all sightings of one window share. */
  final long rowNanos;

  /** How many sightings it stands for. */
  final double scale;

  /** Of objects that went outside a TLAB. */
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
