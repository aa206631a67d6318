package dev.jfathom.pe;

import dev.jfathom.core.memory.MemoryReader;

/** An array of {@link RuntimeFunction}s, in order of address. */
public record FunctionTable(MemoryReader memory, long base, long address, int count) {
  public static final int NONE = -1;

  public RuntimeFunction get(int index) {
    return RuntimeFunction.read(memory, base, address + (long) index * RuntimeFunction.SIZE);
  }

  /** The function that contains an address, or {@link #NONE}. */
  public int indexOf(long pc) {
    int low = 0;
    int high = count;
    while (low < high) {
      int middle = (low + high) >>> 1;
      RuntimeFunction function = get(middle);
      if (function.contains(pc)) {
        return middle;
      } else if (pc < function.begin()) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return NONE;
  }
}
