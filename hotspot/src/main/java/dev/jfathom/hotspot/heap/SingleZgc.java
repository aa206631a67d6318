package dev.jfathom.hotspot.heap;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.ZgcLayout;

/**
 * Non-generational ZGC. A reference has its colour in the high bits, and is itself a valid address.
 */
final class SingleZgc implements Relocation {
  private final ZgcTables tables;
  private final ZgcLayout layout;

  SingleZgc(MemoryReader memory, ZgcLayout layout) {
    tables = new ZgcTables(memory, layout);
    this.layout = layout;
  }

  @Override
  public long follow(long reference) {
    if (reference == 0) {
      return 0;
    }
    long current =
        (reference & tables.mask(layout.staleMask)) == 0
            ? reference
            : tables.forward(tables.heap() + layout.forwardingTable, reference);
    // Normalise the colour, so that references to the same object are equal.
    return (current & tables.mask(layout.offsetMask)) | tables.mask(layout.goodMask);
  }
}
