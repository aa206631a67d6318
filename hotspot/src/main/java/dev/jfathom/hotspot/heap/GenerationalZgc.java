package dev.jfathom.hotspot.heap;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.walk.SaveCode;
import dev.jfathom.core.walk.SaveCode.Operator;
import dev.jfathom.core.walk.SaveCode.Word;
import dev.jfathom.hotspot.layout.ZgcLayout;

/**
 * Generational ZGC (zAddress.hpp). A reference in the heap has one of four "remapped" bits set, and
 * the address starts just above that bit. The bit tells, for each generation, whether it has
 * relocated objects since the reference was last updated. On aarch64 the four bits are inverted,
 * and the address starts above all of them.
 */
final class GenerationalZgc implements Relocation {
  private static final int FIRST_REMAPPED_BIT = 12;
  private static final int REMAPPED_BITS = 0xf << FIRST_REMAPPED_BIT;

  /** The two "remembered" bits. Both are set in a reference from an old object to an old one. */
  private static final int REMEMBERED_BITS = 0x30;

  // A reference has one of its remapped bits set. In the index of that bit, these two bits give the
  // phase of the young and of the old generation.
  private static final int YOUNG_PHASE = 1;
  private static final int OLD_PHASE = 2;

  /** A generation starts: vtable, id, page allocator, page table, forwarding table. */
  private static final int ID_BEFORE_PAGE_TABLE = 2 * Long.BYTES;

  private static final int YOUNG_ID = 0;

  private final MemoryReader memory;
  private final ZgcTables tables;
  private final ZgcLayout layout;
  private long youngTable;
  private long oldTable;

  GenerationalZgc(MemoryReader memory, ZgcLayout layout) {
    this.memory = memory;
    this.layout = layout;
    tables = new ZgcTables(memory, layout);
    findTables();
  }

  /** Whether the forwarding tables of both generations were found. */
  boolean hasTables() {
    return youngTable != 0 && oldTable != 0;
  }

  @Override
  public long follow(long reference) {
    if ((reference & REMAPPED_BITS) == 0) {
      return 0;
    }
    int colourBits =
        isInverted(reference) ? Short.SIZE : FIRST_REMAPPED_BIT + phases(reference) + 1;
    long address = reference >>> colourBits;
    int missed = phases(reference) ^ phases(tables.mask(layout.goodMask));
    if (address == 0 || missed == 0) {
      return address;
    }
    boolean isYoung =
        missed == YOUNG_PHASE
            || (missed != OLD_PHASE
                && (reference & REMEMBERED_BITS) != REMEMBERED_BITS
                && tables.wasEmptied(youngTable, address));
    return tables.forward(isYoung ? youngTable : oldTable, address);
  }

  @Override
  public Word follow(Word reference) {
    SaveCode code = reference.code();
    ZgcSteps steps = new ZgcSteps(tables, code);
    boolean isInverted = isInverted(tables.mask(layout.goodMask));
    Word address = code.variable(code.constant(0));
    code.when(
        reference.and(REMAPPED_BITS).isNot(0),
        () -> {
          Word phases = phases(reference, isInverted);
          Word colourBits =
              isInverted ? code.constant(Short.SIZE) : phases.plus(FIRST_REMAPPED_BIT + 1);
          address.set(reference.apply(Operator.SHIFT_RIGHT, colourBits));
          Word missed = phases.apply(Operator.XOR, phases(steps.mask(layout.goodMask), isInverted));
          code.when(
              missed.isNot(0),
              () ->
                  code.when(
                      address.isNot(0),
                      () -> steps.forward(tableFor(steps, reference, missed, address), address)));
        });
    return address;
  }

  private Word tableFor(ZgcSteps steps, Word reference, Word missed, Word address) {
    SaveCode code = reference.code();
    Word young = code.constant(youngTable);
    Word table = code.variable(code.constant(oldTable));
    code.when(missed.is(YOUNG_PHASE), () -> table.set(young));
    code.when(
        missed.is(YOUNG_PHASE | OLD_PHASE),
        () ->
            code.when(
                reference.and(REMEMBERED_BITS).isNot(REMEMBERED_BITS),
                () ->
                    code.when(steps.forwarding(young, address).isNot(0), () -> table.set(young))));
    return table;
  }

  /** The index of the one remapped bit that is set: 1, 2, 4 and 8 give 0, 1, 2 and 3. */
  private static Word phases(Word colour, boolean isInverted) {
    Word plain = isInverted ? colour.apply(Operator.XOR, REMAPPED_BITS) : colour;
    Word bits = plain.and(REMAPPED_BITS).shiftRight(FIRST_REMAPPED_BIT);
    return bits.shiftRight(1).minus(bits.shiftRight(3));
  }

  /**
   * Follows a reference from a frame or from compiled code. It has no colour bits, and another
   * object may have reused its address by now.
   */
  @Override
  public long followLocked(long reference) {
    long moved = tables.forward(oldTable, tables.forward(youngTable, reference));
    return MarkWord.isUnlocked(memory.word(moved)) ? reference : moved;
  }

  private static int phases(long colour) {
    long remapped = (isInverted(colour) ? ~colour : colour) & REMAPPED_BITS;
    return Long.numberOfTrailingZeros(remapped) - FIRST_REMAPPED_BIT;
  }

  private static boolean isInverted(long colour) {
    return Long.bitCount(~colour & REMAPPED_BITS) == 1;
  }

  /**
   * Each forwarding table follows a pair of pointers, to the page allocator and to the page table.
   */
  private void findTables() {
    long heap = tables.heap();
    long pageTable = heap + layout.pageTable;
    for (long at = heap; at < heap + layout.heapSize; at += Long.BYTES) {
      long table = at + Long.BYTES;
      if (memory.word(at) == pageTable
          && memory.word(at - Long.BYTES) == heap + layout.pageAllocator) {
        if (memory.u8(at - ID_BEFORE_PAGE_TABLE) == YOUNG_ID) {
          youngTable = table;
        } else {
          oldTable = table;
        }
      }
    }
  }
}
