package dev.jfathom.hotspot.heap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.HeapLayout;
import dev.jfathom.hotspot.meta.ClassFields;
import org.jspecify.annotations.Nullable;

/** Reads objects. A collector may move them meanwhile, so each is checked by its class. */
public final class JavaHeap {
  /** Longer strings are cut. */
  private static final int MAX_STRING_BYTES = 2048;

  // A coloured pointer has one of four "remapped" bits set, and the address starts just above it.
  private static final int FIRST_REMAPPED_BIT = 12;
  private static final int REMAPPED_BITS = 0xf << FIRST_REMAPPED_BIT;

  // An array class's layout helper: | kind: 8 | header bytes: 8 | element type: 8 | log2 size: 8 |
  private static final int PRIMITIVE_ARRAY_KIND = 0xc0;
  private static final int KIND_SHIFT = 24;
  private static final int HEADER_SHIFT = 16;
  private static final int CODER_UTF16 = 1;

  private final MemoryReader memory;
  private final HeapLayout layout;
  private final PointerFormat format;
  private final ClassFields fields;
  private int valueOffset = ClassFields.ABSENT;
  private int coderOffset = ClassFields.ABSENT;

  public JavaHeap(
      MemoryReader memory, HeapLayout layout, PointerFormat format, ClassFields fields) {
    this.memory = memory;
    this.layout = layout;
    this.format = format;
    this.fields = fields;
  }

  /** The object that a reference outside the heap refers to; such a one is never compressed. */
  public long rootAt(long address) {
    long reference = memory.word(address);
    if (!format.colouredLow()) {
      return reference;
    }
    long remapped = reference & REMAPPED_BITS;
    return remapped == 0 ? 0 : reference >>> (Long.numberOfTrailingZeros(remapped) + 1);
  }

  /** The object that a field refers to; 0 for null. */
  public long referenceAt(long address) {
    return format.compressedOops()
        ? expand(memory.s32(address), layout.oopBaseAddress, layout.oopShiftAddress)
        : rootAt(address);
  }

  /** Null if the object is no String. */
  public @Nullable String string(long object) {
    long stringClass = memory.word(layout.stringClassAddress);
    if (stringClass == 0 || classOf(object) != stringClass) {
      return null;
    }
    if (valueOffset == ClassFields.ABSENT) {
      valueOffset = fields.offsetOf(stringClass, "value");
      coderOffset = fields.offsetOf(stringClass, "coder");
    }
    byte[] bytes = primitiveArray(referenceAt(object + valueOffset));
    // Java 8 has no coder: its strings are arrays of char.
    boolean wide =
        coderOffset == ClassFields.ABSENT || memory.u8(object + coderOffset) == CODER_UTF16;
    return bytes == null ? null : new String(bytes, wide ? UTF_16LE : ISO_8859_1);
  }

  private byte @Nullable [] primitiveArray(long array) {
    int helper = layout.layoutHelper.readInt(memory, classOf(array));
    long length = memory.s32(array + headerSize());
    if (helper >>> KIND_SHIFT != PRIMITIVE_ARRAY_KIND || length < 0) {
      return null;
    }
    int byteCount = (int) Math.min(length << (helper & 3), MAX_STRING_BYTES);
    return memory.bytes(array + ((helper >> HEADER_SHIFT) & 0xff), byteCount);
  }

  private int headerSize() {
    int classBytes = format.compressedClasses() ? Integer.BYTES : memory.wordSize();
    return layout.classOffset + (format.compactHeaders() ? 0 : classBytes);
  }

  private long classOf(long object) {
    if (!format.compressedClasses()) {
      return memory.word(object + layout.classOffset);
    }
    int compressed =
        format.compactHeaders()
            ? (int) (memory.word(object) >>> layout.compactClassShift)
            : memory.s32(object + layout.classOffset);
    return expand(compressed, layout.classBaseAddress, layout.classShiftAddress);
  }

  private long expand(int compressed, long baseAddress, long shiftAddress) {
    return compressed == 0
        ? 0
        : memory.word(baseAddress)
            + (Integer.toUnsignedLong(compressed) << memory.s32(shiftAddress));
  }
}
