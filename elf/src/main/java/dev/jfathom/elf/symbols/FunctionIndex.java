package dev.jfathom.elf.symbols;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The functions of a symbol table in order of address, at eight bytes each. */
final class FunctionIndex {
  /** How many aliases, and symbols nested in a function, are looked through. */
  private static final int MAX_LOOK_BACK = 64;

  private static final long INDEX_MASK = (1L << SymbolTable.INDEX_BITS) - 1;
  private static final long MAX_ADDRESS = Long.MAX_VALUE >> SymbolTable.INDEX_BITS;

  private final SymbolTable table;
  private final long modeBits;

  /** A symbol's address in the high bits, and its index in the low. */
  private final long[] keys;

  FunctionIndex(SymbolTable table, long modeBits) {
    this.table = table;
    this.modeBits = modeBits;
    long[] found = new long[table.count()];
    int count = 0;
    for (int index = 0; index < found.length; index++) {
      if (table.isFunction(index) && isInRange(start(index))) {
        found[count++] = start(index) << SymbolTable.INDEX_BITS | index;
      }
    }
    keys = Arrays.copyOf(found, count);
    Arrays.sort(keys);
  }

  /** The innermost function around the address. One without a size has only its first byte. */
  @Nullable Symbol find(long address) {
    if (!isInRange(address)) {
      return null;
    }
    int found = Arrays.binarySearch(keys, address << SymbolTable.INDEX_BITS | INDEX_MASK);
    int last = found >= 0 ? found : -found - 2;
    long best = -1;
    // Once a symbol with a size covers the address, only its aliases can be better.
    long settledAt = 0;
    for (int i = last; i >= 0 && i > last - MAX_LOOK_BACK; i--) {
      if (keys[i] >> SymbolTable.INDEX_BITS < settledAt) {
        break;
      }
      long index = keys[i] & INDEX_MASK;
      long distance = address - start(index);
      boolean covers = distance == 0 || distance < table.size(index);
      if (covers && (best < 0 || isBetter(index, best))) {
        best = index;
        settledAt = table.size(index) > 0 ? start(index) : settledAt;
      }
    }
    return best < 0 ? null : new Symbol(table.name(best), table.address(best), false);
  }

  /** Among aliases, prefers the name that a programmer would write, such as {@code free}. */
  private boolean isBetter(long candidate, long best) {
    boolean sized = table.size(candidate) > 0;
    if (sized != (table.size(best) > 0)) {
      return sized;
    }
    if (table.address(candidate) != table.address(best)) {
      return false;
    }
    String name = table.name(candidate);
    String bestName = table.name(best);
    int order = Integer.compare(leadingUnderscores(name), leadingUnderscores(bestName));
    if (order == 0) {
      order = Boolean.compare(table.isLocal(candidate), table.isLocal(best));
    }
    if (order == 0) {
      order = Integer.compare(name.length(), bestName.length());
    }
    return (order == 0 ? name.compareTo(bestName) : order) < 0;
  }

  private long start(long index) {
    return table.address(index) & ~modeBits;
  }

  private static int leadingUnderscores(String name) {
    int count = 0;
    while (name.startsWith("_", count)) {
      count++;
    }
    return count;
  }

  private static boolean isInRange(long address) {
    return address >= 0 && address <= MAX_ADDRESS;
  }
}
