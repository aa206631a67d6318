package dev.jfathom.recorder.count;

/**
 * Says how many of a thread's bytes each object on a slow path represents.
 *
 * <p>An object is seen if it does not fit in the rest of its TLAB, which large ones do more often
 * in proportion to their size. It also proves that less than its size is free. So it represents its
 * own bytes, plus the bytes by which it lowers the upper bound on the free space.
 *
 * <p>Attributing each TLAB to the object that opened it would undercount large arrays: they are
 * allocated outside when they do not fit, and a small object then opens the next TLAB.
 */
final class TlabWeights {
  private boolean sawTlab;
  private long freeAtMost;

  /**
   * A new thread has no TLAB yet. Any other thread is assumed to be part of the way through one.
   */
  TlabWeights(boolean isNewThread) {
    sawTlab = isNewThread;
  }

  /** The bytes of the present TLAB that have not been attributed to an object yet. */
  long freeAtMost() {
    return freeAtMost;
  }

  long inNewTlab(long objectBytes, long tlabBytes) {
    long rest = tlabBytes - objectBytes;
    // Assume that the TLAB before the first one that is seen had the same size.
    long used = sawTlab ? freeAtMost : rest;
    sawTlab = true;
    freeAtMost = rest;
    return objectBytes + used;
  }

  long outsideTlab(long objectBytes) {
    long used = Math.max(0, freeAtMost - objectBytes);
    freeAtMost -= used;
    return objectBytes + used;
  }
}
