package dev.jfathom.hotspot.layout;

import dev.jfathom.core.memory.MemoryReader;

/** An address within a code blob, which some releases keep as a pointer and others as an offset. */
public record Location(Field field, boolean isPointer) {
  static Location find(VmStructs structs, String pointerName, String... offsetNames) {
    return structs.has(pointerName)
        ? new Location(structs.field(pointerName), true)
        : new Location(structs.field(offsetNames), false);
  }

  /** Reads the address; an offset counts from the base. */
  public long read(MemoryReader memory, long blob, long base) {
    return isPointer ? field.read(memory, blob) : base + field.readInt(memory, blob);
  }
}
