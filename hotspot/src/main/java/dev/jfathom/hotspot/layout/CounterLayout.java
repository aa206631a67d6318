package dev.jfathom.hotspot.layout;

import dev.jfathom.core.memory.MemoryReader;
import java.util.OptionalLong;

/**
 * The performance counters that jstat shows (perfMemory.hpp), and the signs of redefined classes.
 */
public final class CounterLayout {
  private static final int MAX_COUNTERS = 10_000;
  private static final int MAX_NAME_LENGTH = 64;

  /** A global integer of the VM. */
  public record Variable(long address, int width) {}

  /** Of a bool that is set once an agent may redefine classes. Newer VMs always set it. */
  public final long canRedefineAddress;

  private final VmSymbols symbols;
  private final long startAddress;
  private final Field firstEntry;
  private final Field entryCount;
  private final Field entryLength;
  private final Field nameOffset;
  private final Field dataOffset;

  CounterLayout(VmStructs structs, VmSymbols symbols) {
    this.symbols = symbols;
    canRedefineAddress = structs.address("JvmtiExport::_can_hotswap_or_post_breakpoint");
    startAddress = structs.address("PerfMemory::_start");
    firstEntry = structs.field("PerfDataPrologue::entry_offset");
    entryCount = structs.field("PerfDataPrologue::num_entries");
    entryLength = structs.field("PerfDataEntry::entry_length");
    nameOffset = structs.field("PerfDataEntry::name_offset");
    dataOffset = structs.field("PerfDataEntry::data_offset");
  }

  /**
   * Where a number is that stays 0 until a class is redefined (jvmtiExport.hpp). In a stripped VM
   * it is the bool above. Slow: not an exported symbol.
   */
  public Variable findRedefinitions() {
    OptionalLong count = symbols.addressOf("_ZN11JvmtiExport19_redefinition_countE");
    if (count.isPresent()) {
      return new Variable(count.getAsLong(), Long.BYTES);
    }
    OptionalLong flag = symbols.addressOf("_ZN11JvmtiExport22_has_redefined_a_classE");
    return new Variable(flag.orElse(canRedefineAddress), 1);
  }

  /** The address of the 32-bit number of counters, which grows while the VM starts. */
  public long countAddress(MemoryReader memory) {
    return memory.word(startAddress) + entryCount.offset();
  }

  /** The address of a counter's 64-bit value; 0 if there is none, as with -XX:-UsePerfData. */
  public long find(MemoryReader memory, String name) {
    long start = memory.word(startAddress);
    long entry = start + firstEntry.readInt(memory, start);
    for (int left = Math.min(entryCount.readInt(memory, start), MAX_COUNTERS); left > 0; left--) {
      if (name.equals(memory.string(entry + nameOffset.readInt(memory, entry), MAX_NAME_LENGTH))) {
        return entry + dataOffset.readInt(memory, entry);
      }
      entry += entryLength.readInt(memory, entry);
    }
    return 0;
  }
}
