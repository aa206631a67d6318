package dev.jfathom.hotspot.layout;

import dev.jfathom.core.memory.MemoryReader;

/** An integer or pointer in one of the VM's structures. */
public record Field(int offset, int width) {
  public long read(MemoryReader memory, long structure) {
    return memory.unsigned(structure + offset, width);
  }

  public int readInt(MemoryReader memory, long structure) {
    return (int) read(memory, structure);
  }
}
