package dev.jfathom.recorder.count;

/**
 * Says how many of a thread's bytes each object on a slow path stands for.
 *
 * <p>An object is seen if it does not fit in the rest of its TLAB, which large ones do more often
 * in proportion to their size. It also proves that less than its size is free. So it stands for
 * itself, and for the bytes by which that lowers the bound on what is free.
 *
 * <p>To give each TLAB to the object that opened it would rob large arrays: they go outside when
 * they do not fit, and leave the opening to a small object.
 */
final class TlabWeights {
  private boolean sawTlab;
  private long freeAtMost;

  /** A thread that is new has no TLAB yet; another is part of the way through one. */
  TlabWeights(boolean isNewThread) {
    sawTlab = isNewThread;
  }

  /** The bytes of the present TLAB that no object stands for yet. */
  long freeAtMost() {
    return freeAtMost;
  }

  long inNewTlab(long objectBytes, long tlabBytes) {
    long rest = tlabBytes - objectBytes;
    // The TLAB before the first that is seen was much like it.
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
