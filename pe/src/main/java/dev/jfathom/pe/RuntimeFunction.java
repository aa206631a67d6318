package dev.jfathom.pe;

import dev.jfathom.core.memory.MemoryReader;

/**
 * A range of x64 code with its unwind codes. The addresses are those in memory.
 *
 * @param base what the RVAs in the unwind information are relative to
 */
public record RuntimeFunction(long base, long begin, long end, long unwindInfo) {
  /** In a table, it is three RVAs. */
  static final int SIZE = 12;

  static RuntimeFunction read(MemoryReader memory, long base, long entry) {
    return new RuntimeFunction(
        base,
        base + memory.unsigned(entry, Integer.BYTES),
        base + memory.unsigned(entry + Integer.BYTES, Integer.BYTES),
        base + memory.unsigned(entry + 2 * Integer.BYTES, Integer.BYTES));
  }

  public boolean contains(long pc) {
    return pc >= begin && pc < end;
  }
}
