package dev.jfathom.hotspot.layout;

import dev.jfathom.core.memory.MemoryReader;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The table of -XX flags. */
public final class FlagLayout {
  private static final int MAX_FLAGS = 10_000;
  private static final int MAX_NAME_LENGTH = 64;

  private final long tableAddress;
  private final long countAddress;
  private final int entrySize;
  private final Field name;
  private final Field value;

  FlagLayout(VmStructs structs) {
    tableAddress = structs.address("JVMFlag::flags", "Flag::flags");
    countAddress = structs.address("JVMFlag::numFlags", "Flag::numFlags");
    entrySize = structs.size("JVMFlag", "Flag");
    name = structs.field("JVMFlag::_name", "Flag::_name");
    value = structs.field("JVMFlag::_addr", "Flag::_addr");
  }

  /** Looks a boolean flag up in the whole table. One that this VM lacks is off. */
  public boolean isOn(MemoryReader memory, String flag) {
    Long address = find(memory, Set.of(flag)).get(flag);
    return address != null && memory.u8(address) != 0;
  }

  /** The address of the value of each wanted flag that this VM has. */
  Map<String, Long> find(MemoryReader memory, Set<String> wanted) {
    Map<String, Long> addresses = new HashMap<>();
    long table = memory.word(tableAddress);
    long count = Math.min(memory.word(countAddress), MAX_FLAGS);
    for (long i = 0; i < count; i++) {
      long entry = table + i * entrySize;
      String flag = memory.string(name.read(memory, entry), MAX_NAME_LENGTH);
      if (flag != null && wanted.contains(flag)) {
        addresses.put(flag, value.read(memory, entry));
      }
    }
    return addresses;
  }
}
