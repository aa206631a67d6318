package dev.jfathom.hotspot.layout;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.LibrarySymbols;
import java.util.OptionalLong;

/**
 * The performance counters that jstat shows (perfMemory.hpp), and the VM's other counts of what it
 * has collected, freed and redefined.
 */
public final class CounterLayout {
  private static final int MAX_COUNTERS = 10_000;
  private static final int MAX_NAME_LENGTH = 64;

  /** An upper bound on the size of a PerfData object, in words. */
  private static final int PERF_DATA_WORDS = 8;

  /** A global integer of the VM. */
  public record Variable(long address, int width) {}

  /**
   * The address of a bool that is set once an agent may redefine classes. Newer VMs always set it.
   */
  public final long canRedefineAddress;

  private final LibrarySymbols symbols;
  private final long startAddress;
  private final Field firstEntry;
  private final Field entryCount;
  private final Field entryLength;
  private final Field nameOffset;
  private final Field dataOffset;
  private final long heapAddress;
  private final int collectionsOffset;
  private final boolean hasSweeper;

  CounterLayout(VmStructs structs, LibrarySymbols symbols) {
    this.symbols = symbols;
    canRedefineAddress = structs.address("JvmtiExport::_can_hotswap_or_post_breakpoint");
    startAddress = structs.address("PerfMemory::_start");
    firstEntry = structs.field("PerfDataPrologue::entry_offset");
    entryCount = structs.field("PerfDataPrologue::num_entries");
    entryLength = structs.field("PerfDataEntry::entry_length");
    nameOffset = structs.field("PerfDataEntry::name_offset");
    dataOffset = structs.field("PerfDataEntry::data_offset");
    heapAddress = structs.address("Universe::_collectedHeap");
    collectionsOffset = structs.offset("CollectedHeap::_total_collections");
    hasSweeper = structs.has(SweeperLayout.TRAVERSAL_MARK);
  }

  /**
   * Finds a variable that stays 0 until a class is redefined (jvmtiExport.hpp). A stripped VM falls
   * back to {@link #canRedefineAddress}. Slow: not an exported symbol.
   */
  public Variable findRedefinitions() {
    OptionalLong count = symbols.addressOf("_ZN11JvmtiExport19_redefinition_countE");
    if (count.isPresent()) {
      return new Variable(count.getAsLong(), Long.BYTES);
    }
    OptionalLong flag = symbols.addressOf("_ZN11JvmtiExport22_has_redefined_a_classE");
    return new Variable(flag.orElse(canRedefineAddress), 1);
  }

  /**
   * The address of a number that changes before any running code is freed: the count of marking
   * cycles from JDK 20 on (codeCache.hpp), and of the sweeper's passes before that (sweeper.hpp). 0
   * in a stripped VM. Slow: not an exported symbol.
   */
  public long findCodeEpoch() {
    return symbols
        .addressOf(hasSweeper ? "_ZN14NMethodSweeper11_traversalsE" : "_ZN9CodeCache9_gc_epochE")
        .orElse(0);
  }

  /** The address of the 32-bit number of collections that have started; 0 with no heap yet. */
  public long allCollectionsAddress(MemoryReader memory) {
    long heap = memory.word(heapAddress);
    return heap == 0 ? 0 : heap + collectionsOffset;
  }

  /**
   * The address of the 32-bit number of counters, which grows while the VM starts; 0 with
   * -XX:-UsePerfData.
   */
  public long countAddress(MemoryReader memory) {
    long start = memory.word(startAddress);
    return start == 0 ? 0 : start + entryCount.offset();
  }

  /** The address of a counter's 64-bit value; 0 if there is none, as with -XX:-UsePerfData. */
  public long find(MemoryReader memory, String name) {
    long start = memory.word(startAddress);
    long entry = start + firstEntry.readInt(memory, start);
    for (int left = Math.min(entryCount.readInt(memory, start), MAX_COUNTERS); left > 0; left--) {
      long value = valueIfNamed(memory, entry, name);
      if (value != 0) {
        return value;
      }
      entry += entryLength.readInt(memory, entry);
    }
    return 0;
  }

  /**
   * The address of the number of "loaded" or "unloaded" classes, or 0. With -XX:-UsePerfData the VM
   * keeps these on the C heap (classLoadingService.cpp), where only a symbol table leads to them.
   */
  public long findClassCounter(MemoryReader memory, String kind) {
    String name = "java.cls." + kind + "Classes";
    long value = find(memory, name);
    if (value != 0) {
      return value;
    }
    String variable = "_classes_" + kind + "_count";
    OptionalLong pointer =
        symbols.addressOf("_ZN19ClassLoadingService" + variable.length() + variable + "E");
    long perfData = pointer.isPresent() ? memory.word(pointer.getAsLong()) : 0;
    // The layout of PerfData is not exported. One of its words points to an entry with the name.
    for (long i = 0; perfData != 0 && value == 0 && i < PERF_DATA_WORDS; i++) {
      value = valueIfNamed(memory, memory.word(perfData + i * memory.wordSize()), name);
    }
    return value;
  }

  private long valueIfNamed(MemoryReader memory, long entry, String name) {
    return name.equals(memory.string(entry + nameOffset.readInt(memory, entry), MAX_NAME_LENGTH))
        ? entry + dataOffset.readInt(memory, entry)
        : 0;
  }
}
