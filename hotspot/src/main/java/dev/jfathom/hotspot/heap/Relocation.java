package dev.jfathom.hotspot.heap;

import dev.jfathom.core.memory.MemoryReader;

/**
 * Finds an object by a reference that is not compressed. A collector that moves objects while Java
 * code runs leaves references out of date, for the code to mend when it loads them.
 */
public interface Relocation {
  /** For the collectors that mend every reference within a pause. */
  Relocation NONE = reference -> reference;

  /** Where the object is now; 0 for null. */
  long follow(long reference);

  /** The same for a reference in a frame or in compiled code, to an object that is locked. */
  default long followLocked(long reference) {
    return follow(reference);
  }

  /** Shenandoah leaves the address of the copy in the header of the original. */
  static Relocation byHeaders(MemoryReader memory) {
    return reference -> {
      long copy = MarkWord.forwardee(memory.word(reference));
      return copy == 0 ? reference : copy;
    };
  }
}
