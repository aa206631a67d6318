package dev.jfathom.hotspot.heap;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.VmFlags;
import dev.jfathom.hotspot.layout.VmLayout;

/**
 * Finds an object by a reference that is not compressed. A collector that moves objects while Java
 * code runs leaves references out of date, for the code to mend when it loads them.
 */
interface Relocation {
  /** For the collectors that mend every reference within a pause. */
  Relocation NONE = reference -> reference;

  /** For references that cannot be decoded, and might else lead to the wrong object. */
  Relocation UNKNOWN = _ -> 0;

  /** Where the object is now; 0 for null. */
  long follow(long reference);

  /** The same for a reference in a frame or in compiled code, to an object that is locked. */
  default long followLocked(long reference) {
    return follow(reference);
  }

  /** For the collector that the flags choose. */
  static Relocation of(MemoryReader memory, VmLayout vm, VmFlags flags) {
    if (!flags.usesZgc()) {
      return flags.usesShenandoah() ? byHeaders(memory) : NONE;
    }
    if (vm.heap().hasGenerationalZgc && flags.prefersGenerationalZgc()) {
      return vm.late()
          .zgc(true)
          .map(zgc -> new GenerationalZgc(memory, zgc))
          .filter(GenerationalZgc::hasTables)
          .map(Relocation.class::cast)
          .orElse(UNKNOWN);
    }
    return vm.late().zgc(false).<Relocation>map(zgc -> new SingleZgc(memory, zgc)).orElse(NONE);
  }

  /** Shenandoah leaves the address of the copy in the header of the original. */
  private static Relocation byHeaders(MemoryReader memory) {
    return reference -> {
      long copy = MarkWord.forwardee(memory.word(reference));
      return copy == 0 ? reference : copy;
    };
  }
}
