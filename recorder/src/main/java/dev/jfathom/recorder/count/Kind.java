package dev.jfathom.recorder.count;

/**
 * Objects of one class whose sizes are within a factor of two.
 *
 * @param klass the address of the class in the VM
 */
record Kind(long klass, int sizeBits) {
  static Kind of(long klass, long bytes) {
    return new Kind(klass, sizeBitsOf(bytes));
  }

  static int sizeBitsOf(long bytes) {
    return Long.SIZE - Long.numberOfLeadingZeros(bytes);
  }
}
