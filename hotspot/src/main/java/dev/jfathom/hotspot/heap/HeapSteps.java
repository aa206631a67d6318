package dev.jfathom.hotspot.heap;

import dev.jfathom.core.walk.SaveCode.Word;
import dev.jfathom.hotspot.layout.HeapLayout;
import org.jspecify.annotations.Nullable;

/** What {@link JavaHeap} does to read objects, as steps of a {@link SaveScript}. */
public final class HeapSteps {
  /** How a compressed pointer is turned into an address. */
  record Compression(long base, int shift) {
    Word expand(Word compressed) {
      Word address = compressed.shiftLeft(shift).plus(base);
      compressed.code().when(compressed.is(0), () -> address.set(compressed));
      return address;
    }
  }

  private final JavaHeap heap;
  private final HeapLayout layout;
  private final Relocation relocation;
  private final @Nullable Compression references;
  private final @Nullable Compression classes;
  private final boolean compactHeaders;

  /** A compression is null if those pointers are not compressed. */
  HeapSteps(
      JavaHeap heap,
      HeapLayout layout,
      Relocation relocation,
      @Nullable Compression references,
      @Nullable Compression classes,
      boolean compactHeaders) {
    this.heap = heap;
    this.layout = layout;
    this.relocation = relocation;
    this.references = references;
    this.classes = classes;
    this.compactHeaders = compactHeaders;
  }

  /** The object that a reference outside the heap refers to. */
  public Word rootAt(Word address) {
    return relocation.follow(address.readWord(0));
  }

  /** The object that a field refers to; 0 for null. */
  public Word referenceIn(Word object, int offset) {
    return relocation.follow(
        references == null
            ? object.readWord(offset)
            : references.expand(object.read(offset, Integer.BYTES)));
  }

  public Word classOf(Word object) {
    if (classes == null) {
      return object.readWord(layout.classOffset);
    }
    return classes.expand(
        compactHeaders
            ? object.readWord(0).shiftRight(layout.compactClassShift)
            : object.read(layout.classOffset, Integer.BYTES));
  }

  public Word lengthOf(Word array) {
    return array.read(heap.headerSize(), Integer.BYTES);
  }

  public Word firstElement(Word array) {
    Word helper = classOf(array).read(layout.layoutHelper.offset(), Integer.BYTES);
    return array.plus(helper.shiftRight(JavaHeap.HEADER_SHIFT).and(0xff));
  }

  /** The size of the header and fields of a class's objects. */
  public int instanceSizeOf(long klass) {
    return heap.instanceSizeOf(klass);
  }
}
