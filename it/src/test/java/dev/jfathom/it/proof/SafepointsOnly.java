package dev.jfathom.it.proof;

import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.LibrarySymbols;
import dev.jfathom.hotspot.layout.CodeLayout;
import dev.jfathom.hotspot.layout.NMethodLayout;
import dev.jfathom.hotspot.layout.VmLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * A 64-bit JVM's memory in which one compiled method has only the PcDescs of its safepoints, as if
 * DebugNonSafepoints had been off. A safepoint is a pc with an oop map, which jfathom never reads.
 */
final class SafepointsOnly implements Memory {
  private final Memory target;
  private final MemoryReader memory;
  private final VmLayout vm;
  private final Map<String, Long> offsets = new HashMap<>();
  private long tableAddress;
  private byte[] table = {};

  SafepointsOnly(Memory target, LibrarySymbols symbols) {
    this.target = target;
    memory = new MemoryReader(target, Long.BYTES);
    vm = VmLayout.read(memory, symbols).orElseThrow();
    long type = variable(symbols, "StructEntryTypeNameOffset");
    long field = variable(symbols, "StructEntryFieldNameOffset");
    long offset = variable(symbols, "StructEntryOffsetOffset");
    long stride = variable(symbols, "StructEntryArrayStride");
    for (long at = variable(symbols, "Structs"); memory.word(at + type) != 0; at += stride) {
      offsets.put(text(at + type) + "::" + text(at + field), memory.word(at + offset));
    }
  }

  /** Strips the compiled method that has a pc, in place of the one that was stripped before. */
  void strip(long pc) {
    memory.forget();
    long blob = blobAt(pc);
    NMethodLayout layout = vm.nmethod();
    NMethodLayout.Tables tables = layout.tables(memory, blob);
    Set<Integer> safepoints = safepoints(memory.word(blob + offsetOf("CodeBlob::_oop_maps")));
    ByteBuffer kept = ByteBuffer.allocate((int) (tables.pcDescsEnd() - tables.pcDescs()));
    kept.order(ByteOrder.LITTLE_ENDIAN);
    for (long at = tables.pcDescs(); at < tables.pcDescsEnd(); at += layout.pcDescSize) {
      if (layout.pcDescScope.readInt(memory, at) == 0
          || safepoints.contains(layout.pcDescOffset.readInt(memory, at))) {
        kept.put(memory.bytes(at, layout.pcDescSize));
      }
    }
    // The rest of the table becomes copies of the closing sentinel.
    for (int at = kept.position(); at < kept.limit(); at += layout.pcDescSize) {
      kept.putInt(at + layout.pcDescOffset.offset(), Integer.MAX_VALUE);
    }
    tableAddress = tables.pcDescs();
    table = kept.array();
  }

  @Override
  public int read(long address, byte[] into, int offset, int length) {
    int count = target.read(address, into, offset, length);
    long from = Math.max(address, tableAddress);
    long to = Math.min(address + count, tableAddress + table.length);
    if (from < to) {
      System.arraycopy(
          table,
          (int) (from - tableAddress),
          into,
          offset + (int) (from - address),
          (int) (to - from));
    }
    return count;
  }

  /** JDK 8 has an array of pointers to the maps, and later ones pairs of pc and map offset. */
  private Set<Integer> safepoints(long maps) {
    Set<Integer> pcOffsets = new HashSet<>();
    if (vm.javaVersion() == 8) {
      long array = memory.word(maps + offsetOf("OopMapSet::_om_data"));
      for (long i = 0; i < memory.s32(maps + offsetOf("OopMapSet::_om_count")); i++) {
        long map = memory.word(array + i * Long.BYTES);
        pcOffsets.add(memory.s32(map + offsetOf("OopMap::_pc_offset")));
      }
    } else {
      for (long i = 0; i < memory.s32(maps + offsetOf("ImmutableOopMapSet::_count")); i++) {
        pcOffsets.add(memory.s32(maps + (i + 1) * 2 * Integer.BYTES));
      }
    }
    return pcOffsets;
  }

  private long blobAt(long pc) {
    CodeLayout code = vm.code();
    for (long heap : code.heaps(memory)) {
      long start = code.spaceLow.read(memory, heap + code.heapMemory);
      if (pc >= start && pc < code.spaceHighBoundary.read(memory, heap + code.heapMemory)) {
        long map = code.spaceLow.read(memory, heap + code.heapSegmentMap);
        int shift = code.heapSegmentShift.readInt(memory, heap);
        long segment = (pc - start) >> shift;
        while (memory.u8(map + segment) != 0) {
          segment -= memory.u8(map + segment);
        }
        return start + (segment << shift) + code.blockHeaderSize;
      }
    }
    throw new AssertionError("%#x is not in the code cache".formatted(pc));
  }

  private long offsetOf(String field) {
    return offsets.computeIfAbsent(
        field,
        _ -> {
          throw new AssertionError("the VM does not export " + field);
        });
  }

  private long variable(LibrarySymbols symbols, String name) {
    return memory.word(symbols.addressOf("gHotSpotVM" + name).orElseThrow());
  }

  private String text(long pointer) {
    return String.valueOf(memory.string(memory.word(pointer), 256));
  }
}
