package dev.jfathom.hotspot.layout;

/** Object headers and compressed pointers. The addresses are those of the VM's variables. */
public final class HeapLayout {
  public final long oopBaseAddress;
  public final long oopShiftAddress;
  public final long classBaseAddress;
  public final long classShiftAddress;
  public final int classOffset;

  /** Where a compact header has the class. */
  public final int compactClassShift;

  public final Field layoutHelper;

  /** Whether this VM has a ZGC that keeps a pointer's colour in its low bits. */
  public final boolean hasGenerationalZgc;

  HeapLayout(VmStructs structs) {
    oopBaseAddress = compressed(structs, "CompressedOops", "oop", "_base");
    oopShiftAddress = compressed(structs, "CompressedOops", "oop", "_shift");
    classBaseAddress = compressed(structs, "CompressedKlassPointers", "klass", "_base");
    classShiftAddress = compressed(structs, "CompressedKlassPointers", "klass", "_shift");
    classOffset = structs.offset("oopDesc::_metadata._klass");
    compactClassShift = (int) structs.constant("markWord::klass_shift", 0);
    layoutHelper = structs.field("Klass::_layout_helper");
    hasGenerationalZgc = structs.has("ZGlobalsForVMStructs::_ZPointerLoadShift");
  }

  private static long compressed(VmStructs structs, String owner, String kind, String part) {
    String nested = "::_narrow_" + kind + "." + part;
    return structs.address(owner + "::" + part, owner + nested, "Universe" + nested);
  }
}
