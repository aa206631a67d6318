package dev.jfathom.hotspot.heap;

import dev.jfathom.core.walk.SaveCode;
import dev.jfathom.core.walk.SaveCode.Operator;
import dev.jfathom.core.walk.SaveCode.Word;
import dev.jfathom.hotspot.layout.ZgcLayout;

/** What {@link ZgcTables} does to look an object up, as steps of a {@link SaveScript}. */
record ZgcSteps(ZgcTables tables, SaveCode code) {
  /**
   * The script gives up on an object that is more than this many entries from its slot. A table is
   * at most half full.
   */
  private static final int MAX_PROBES = 8;

  private static final long LOW_HALF = 0xffffffffL;

  /** The value that one of the collector's masks has when the script runs. */
  Word mask(int field) {
    return code.constant(tables.maskAddress(field)).readWord(0);
  }

  /** The forwarding of the page that has an address; 0 if the page was not emptied. */
  Word forwarding(Word table, Word address) {
    ZgcLayout layout = tables.layout();
    Word granule = offsetOf(address).shiftRight(layout.granuleShift);
    return table
        .readWord(layout.tableMap)
        .plus(granule.apply(Operator.MULTIPLY, Long.BYTES))
        .readWord(0);
  }

  /** Sets the address to the object's new one, if the table has moved it. */
  void forward(Word table, Word address) {
    ZgcLayout layout = tables.layout();
    Word forwarding = forwarding(table, address);
    code.when(
        forwarding.isNot(0),
        () -> {
          Word offset = offsetOf(address);
          Word inPage = offset.minus(forwarding.readWord(layout.pageStart));
          Word index =
              inPage.apply(Operator.SHIFT_RIGHT, forwarding.readWord(layout.alignmentShift));
          Word slotMask = forwarding.readWord(layout.entryCount).plus(-1);
          Word slot = wangHash(index);
          Word entry = code.variable(code.constant(0));
          code.repeat(
              MAX_PROBES,
              loop -> {
                Word distance =
                    slot.apply(Operator.AND, slotMask).apply(Operator.MULTIPLY, Long.BYTES);
                entry.set(forwarding.plus(distance).readWord(layout.forwardingSize));
                loop.breakIf(entry.is(0));
                loop.breakIf(indexIn(entry).is(index));
                slot.set(slot.plus(1));
              });
          code.when(
              entry.isNot(0),
              () -> {
                code.stopIf(indexIn(entry).isNot(index));
                Word moved = entry.shiftRight(1).and((1L << ZgcTables.OFFSET_BITS) - 1);
                address.set(address.minus(offset).plus(moved));
              });
        });
  }

  private Word offsetOf(Word address) {
    return address.and(tables.mask(tables.layout().offsetMask));
  }

  private static Word indexIn(Word entry) {
    return entry.shiftRight(ZgcTables.OFFSET_BITS + 1);
  }

  private static Word wangHash(Word index) {
    Word hash = index.apply(Operator.MULTIPLY, 32767).plus(-1).and(LOW_HALF);
    hash = mix(hash, 12).apply(Operator.MULTIPLY, 5).and(LOW_HALF);
    hash = mix(hash, 4).apply(Operator.MULTIPLY, 2057).and(LOW_HALF);
    return mix(hash, 16);
  }

  private static Word mix(Word hash, int shift) {
    return hash.apply(Operator.XOR, hash.shiftRight(shift));
  }
}
