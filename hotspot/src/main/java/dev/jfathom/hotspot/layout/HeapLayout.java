package dev.jfathom.hotspot.layout;

/** Object headers and compressed pointers. The addresses are those of the VM's variables. */
public final class HeapLayout {
  private static final String WIDE_CLASS = "oopDesc::_metadata._klass";
  private static final int FIRST_WITH_GENERATIONAL_ZGC = 21;

  public final long oopBaseAddress;
  public final long oopShiftAddress;
  public final long classBaseAddress;
  public final long classShiftAddress;
  public final int classOffset;

  /** From 27 on a header has no room for a whole pointer, and the flag for it is gone. */
  public final boolean alwaysCompressesClasses;

  /** Where a compact header has the class; 0 if the VM does not say. */
  public final int compactClassShift;

  public final Field layoutHelper;

  /** Whether this VM has a ZGC that keeps a pointer's colour in its low bits. */
  public final boolean hasGenerationalZgc;

  HeapLayout(VmStructs structs, int javaVersion) {
    oopBaseAddress = compressed(structs, "CompressedOops", "oop", "_base");
    oopShiftAddress = compressed(structs, "CompressedOops", "oop", "_shift");
    classBaseAddress = compressed(structs, "CompressedKlassPointers", "klass", "_base");
    classShiftAddress = compressed(structs, "CompressedKlassPointers", "klass", "_shift");
    classOffset = structs.offset(WIDE_CLASS, "oopDesc::_compressed_klass");
    alwaysCompressesClasses = !structs.has(WIDE_CLASS);
    compactClassShift = (int) structs.constant("markWord::klass_shift", 0);
    layoutHelper = structs.field("Klass::_layout_helper");
    hasGenerationalZgc = javaVersion >= FIRST_WITH_GENERATIONAL_ZGC;
  }

  private static long compressed(VmStructs structs, String owner, String kind, String part) {
    String nested = "::_narrow_" + kind + "." + part;
    return structs.address(owner + "::" + part, owner + nested, "Universe" + nested);
  }
}
