package dev.jfathom.hotspot.heap;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.walk.SaveCode;
import dev.jfathom.core.walk.SaveCode.Operator;
import dev.jfathom.core.walk.SaveCode.Word;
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

  @Override
  public Word follow(Word reference) {
    SaveCode code = reference.code();
    ZgcSteps steps = new ZgcSteps(tables, code);
    Word object = code.variable(reference);
    code.when(
        reference.isNot(0),
        () -> {
          code.when(
              reference.apply(Operator.AND, steps.mask(layout.staleMask)).isNot(0),
              () -> steps.forward(code.constant(tables.heap() + layout.forwardingTable), object));
          object.set(
              object
                  .and(tables.mask(layout.offsetMask))
                  .apply(Operator.OR, steps.mask(layout.goodMask)));
        });
    return object;
  }
}
