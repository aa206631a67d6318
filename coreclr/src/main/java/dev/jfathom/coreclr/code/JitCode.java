package dev.jfathom.coreclr.code;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.coreclr.layout.Layout;
import dev.jfathom.coreclr.layout.Release;
import dev.jfathom.coreclr.type.MethodDescs;
import dev.jfathom.pe.FunctionTable;
import org.jspecify.annotations.Nullable;

/**
 * Reads the blocks of code heaps. The word before a block points to its header, with the method and
 * its functions. For a block of stubs, it is a small number instead.
 */
final class JitCode {
  private static final Code.Stub STUB = new Code.Stub("helper stub");
  private static final int MAX_FUNCTIONS = 1 << 16;

  private final MemoryReader memory;
  private final Release release;
  private final MethodDescs methods;
  private final Tiers tiers;
  private final boolean hasPointers;
  private final int lastStubKind;
  private final int mapBaseAt;
  private final int mapAt;
  private final int methodAt;
  private final int functionCountAt;
  private final int functionsAt;
  private final int debugInfoAt;

  JitCode(MemoryReader memory, Layout layout, MethodDescs methods) {
    this.memory = memory;
    this.methods = methods;
    release = layout.release();
    tiers = new Tiers(memory, layout);
    hasPointers = layout.optional("contracts.ExecutionManager") != 1;
    lastStubKind = layout.offset("StubCodeBlockLast");
    mapBaseAt = layout.offset("CodeHeapListNode.MapBase");
    mapAt = layout.offset("CodeHeapListNode.HeaderMap");
    methodAt = layout.offset("RealCodeHeader.MethodDesc");
    functionCountAt = layout.offset("RealCodeHeader.NumUnwindInfos");
    functionsAt = layout.offset("RealCodeHeader.UnwindInfos");
    debugInfoAt = layout.optional("RealCodeHeader.DebugInfo");
  }

  /** Null if no block has the pc. */
  @Nullable Code at(RangeSections.Section section, long pc) {
    long mapBase = memory.word(section.heap() + mapBaseAt);
    long map = memory.word(section.heap() + mapAt);
    long offset =
        pc < mapBase ? NibbleMap.NONE : NibbleMap.startOf(memory, map, pc - mapBase, hasPointers);
    if (offset == NibbleMap.NONE) {
      return null;
    }
    long start = mapBase + offset;
    long header = memory.word(start - Long.BYTES);
    if (header >= 0 && header <= lastStubKind) {
      return STUB;
    }
    int count = Math.min(memory.s32(header + functionCountAt), MAX_FUNCTIONS);
    FunctionTable functions =
        new FunctionTable(memory, section.begin(), header + functionsAt, count);
    int index = functions.indexOf(pc);
    if (index == FunctionTable.NONE) {
      return null;
    }
    long method = memory.word(header + methodAt);
    long debugInfo = debugInfoAt == Layout.ABSENT ? 0 : memory.word(header + debugInfoAt);
    return new Code.Function(
        functions.get(index),
        start,
        methods.at(method, section.isPermanent()),
        tiers.of(method, start),
        debugInfo == 0 ? null : () -> DebugInfo.ofJitCode(memory, release, debugInfo));
  }
}
