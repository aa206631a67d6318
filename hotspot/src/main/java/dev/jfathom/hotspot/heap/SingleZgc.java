package dev.jfathom.hotspot.heap;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.ZgcLayout;

/** The ZGC of one generation: a reference has its colour in high bits, and can be read as it is. */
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
    // One colour for all, so that references to one object are equal.
    return (current & tables.mask(layout.offsetMask)) | tables.mask(layout.goodMask);
  }
}
