package dev.jfathom.hotspot.heap;

import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.HeapLayout;
import dev.jfathom.hotspot.layout.VmFlags;
import dev.jfathom.hotspot.layout.VmLayout;
import dev.jfathom.hotspot.meta.Classes;
import org.jspecify.annotations.Nullable;

/** Reads objects. A collector may move them meanwhile, so each is checked by its class. */
public final class JavaHeap {
  // An array class's layout helper: | kind: 8 | header bytes: 8 | element type: 8 | log2 size: 8 |
  private static final int PRIMITIVE_ARRAY_KIND = 0xc0;
  private static final int KIND_SHIFT = 24;
  static final int HEADER_SHIFT = 16;

  private static final int MAX_SEARCHED_BYTES = 1024;

  private final MemoryReader memory;
  private final HeapLayout layout;
  private final boolean compressedOops;
  private final boolean compressedClasses;
  private final boolean compactHeaders;
  private final boolean monitorTable;
  private final Relocation relocation;
  private final Classes classes;

  public JavaHeap(MemoryReader memory, VmLayout vm, VmFlags flags) {
    this.memory = memory;
    layout = vm.heap();
    compressedOops = flags.compressedOops();
    compressedClasses = layout.alwaysCompressesClasses || flags.compressedClasses();
    compactHeaders = flags.compactHeaders();
    monitorTable = flags.monitorTable();
    boolean hidesClasses = compactHeaders && layout.compactClassShift == 0;
    relocation = hidesClasses ? Relocation.UNKNOWN : Relocation.of(memory, vm, flags);
    classes = new Classes(memory, vm.metadata());
  }

  /** False if the VM does not describe its objects. Every reference then reads as null. */
  public boolean isReadable() {
    return !relocation.equals(Relocation.UNKNOWN);
  }

  /** The same reads as steps of a script. The VM must have set up its heap. */
  public HeapSteps steps() {
    return new HeapSteps(
        this,
        layout,
        relocation,
        compressedOops ? compression(layout.oopBaseAddress, layout.oopShiftAddress) : null,
        compressedClasses ? compression(layout.classBaseAddress, layout.classShiftAddress) : null,
        compactHeaders);
  }

  private HeapSteps.Compression compression(long baseAddress, long shiftAddress) {
    return new HeapSteps.Compression(memory.word(baseAddress), memory.s32(shiftAddress));
  }

  /** Whether the VM finds monitors in a table, so that no header has a monitor's address. */
  public boolean usesMonitorTable() {
    return monitorTable;
  }

  /**
   * The object that a reference outside the heap refers to. Such references are never compressed.
   */
  public long rootAt(long address) {
    return relocation.follow(memory.word(address));
  }

  /** The object that a field refers to; 0 for null. */
  long referenceAt(long address) {
    return compressedOops ? relocation.follow(expand(memory.s32(address))) : rootAt(address);
  }

  /**
   * The current address of a locked object, given a reference to it from a frame or from compiled
   * code. See {@link Relocation#followLocked}.
   */
  public long locked(long reference) {
    return relocation.followLocked(reference);
  }

  public long expand(int compressedReference) {
    return expand(compressedReference, layout.oopBaseAddress, layout.oopShiftAddress);
  }

  /** A class's name as in Java source; null if there is no class at the address. */
  public @Nullable String nameOf(long klass) {
    return classes.nameOf(klass);
  }

  /** A field of the class with this name, as in {@code java/lang/Thread}. */
  public JavaField field(String className, String name) {
    return new JavaField(this, classes, className, name);
  }

  /** Whether any field of an object, even one that the VM hides, refers to the target. */
  public boolean hasFieldReferringTo(long object, long target) {
    int step = compressedOops ? Integer.BYTES : memory.wordSize();
    int size = Math.min(instanceSize(object), MAX_SEARCHED_BYTES);
    for (int offset = memory.wordSize(); offset < size; offset += step) {
      if (referenceAt(object + offset) == target) {
        return true;
      }
    }
    return false;
  }

  /** The size of an object's header and fields. */
  public int instanceSize(long object) {
    return instanceSizeOf(classOf(object));
  }

  int instanceSizeOf(long klass) {
    // The lowest bit says that the class has no fast allocation.
    return layoutHelperOf(klass) & -memory.wordSize();
  }

  /** The size of the elements; -1 if the object is no array of primitives. */
  long primitiveArrayBytes(long array) {
    int helper = layoutHelper(array);
    long length = memory.s32(array + headerSize());
    return helper >>> KIND_SHIFT == PRIMITIVE_ARRAY_KIND && length >= 0
        ? length << (helper & 3)
        : -1;
  }

  long firstElement(long array) {
    return array + arrayHeaderSize(layoutHelper(array));
  }

  private int layoutHelper(long object) {
    return layoutHelperOf(classOf(object));
  }

  int layoutHelperOf(long klass) {
    return layout.layoutHelper.readInt(memory, klass);
  }

  static int arrayHeaderSize(int layoutHelper) {
    return (layoutHelper >> HEADER_SHIFT) & 0xff;
  }

  /** The size of an object's header. An array's length follows it. */
  int headerSize() {
    int classBytes = compressedClasses ? Integer.BYTES : memory.wordSize();
    return layout.classOffset + (compactHeaders ? 0 : classBytes);
  }

  public long classOf(long object) {
    if (object == 0) {
      return 0;
    }
    if (!compressedClasses) {
      return memory.word(object + layout.classOffset);
    }
    int compressed =
        compactHeaders
            ? (int) (memory.word(object) >>> layout.compactClassShift)
            : memory.s32(object + layout.classOffset);
    return expand(compressed, layout.classBaseAddress, layout.classShiftAddress);
  }

  /** The bits that name the class in a copy of an object's header; see {@link #classNamedBy}. */
  long classBits(byte[] copy, int at) {
    return compactHeaders
        ? Bytes.s64(copy, at) >>> layout.compactClassShift
        : Bytes.unsigned(copy, at + layout.classOffset, headerSize() - layout.classOffset);
  }

  long classNamedBy(long bits) {
    return compressedClasses
        ? expand((int) bits, layout.classBaseAddress, layout.classShiftAddress)
        : bits;
  }

  private long expand(int compressed, long baseAddress, long shiftAddress) {
    return compressed == 0
        ? 0
        : memory.word(baseAddress)
            + (Integer.toUnsignedLong(compressed) << memory.s32(shiftAddress));
  }
}
