package dev.jfathom.hotspot.heap;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.walk.SaveCode.Word;
import dev.jfathom.hotspot.layout.VmFlags;
import dev.jfathom.hotspot.layout.VmLayout;

/**
 * Resolves an uncompressed reference to the object's current address. A collector that moves
 * objects concurrently leaves references out of date until a load barrier updates them.
 */
interface Relocation {
  /** For the collectors that update every reference during a pause. */
  Relocation NONE =
      new Relocation() {
        @Override
        public long follow(long reference) {
          return reference;
        }

        @Override
        public Word follow(Word reference) {
          return reference;
        }
      };

  /**
   * For references that cannot be decoded. Reads them as null, to avoid finding the wrong object.
   */
  Relocation UNKNOWN =
      new Relocation() {
        @Override
        public long follow(long reference) {
          return 0;
        }

        @Override
        public Word follow(Word reference) {
          return reference.and(0);
        }
      };

  /** Where the object is now; 0 for null. */
  long follow(long reference);

  /** Does what {@link #follow(long)} does, as steps of a script. */
  Word follow(Word reference);

  /** Where a locked object is now, given a reference to it in a frame or in compiled code. */
  default long followLocked(long reference) {
    return follow(reference);
  }

  /** The relocation of the collector that the flags choose. */
  static Relocation of(MemoryReader memory, VmLayout vm, VmFlags flags) {
    if (!flags.usesZgc()) {
      return flags.usesShenandoah() ? new ForwardingHeaders(memory) : NONE;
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
}
