package dev.jfathom.coreclr.type;

import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.coreclr.layout.Layout;
import dev.jfathom.coreclr.metadata.MethodNames;
import org.jspecify.annotations.Nullable;

/**
 * Names MethodDescs, which are the runtime's methods (vm/method.hpp). They lie in chunks, and a
 * chunk's header has their type and the high bits of their rows.
 */
public final class MethodDescs {
  private static final int CLASSIFICATION_MASK = 7;
  private static final int DYNAMIC = 7;
  private static final int ROW_BITS = 24;
  private static final int MAX_NAME = 1024;

  private final MemoryReader memory;
  private final MethodTables types;
  private final int flagsAt;
  private final int lowRowAt;
  private final int lowRowBits;
  private final int chunkIndexAt;
  private final int alignment;
  private final int chunkSize;
  private final int typeAt;
  private final int highRowAt;
  private final int dynamicNameAt;

  public MethodDescs(MemoryReader memory, Layout layout, MethodTables types) {
    this.memory = memory;
    this.types = types;
    flagsAt = layout.offset("MethodDesc.Flags");
    lowRowAt = layout.offset("MethodDesc.Flags3AndTokenRemainder");
    lowRowBits = layout.offset("MethodDescTokenRemainderBitCount");
    chunkIndexAt = layout.offset("MethodDesc.ChunkIndex");
    alignment = layout.offset("MethodDescAlignment");
    chunkSize = layout.offset("MethodDescChunk.!");
    typeAt = layout.offset("MethodDescChunk.MethodTable");
    highRowAt = layout.offset("MethodDescChunk.FlagsAndTokenRange");
    dynamicNameAt = layout.offset("DynamicMethodDesc.MethodName");
  }

  /**
   * Null if its name cannot be read.
   *
   * @param isPermanent whether the method's code is never freed
   */
  public @Nullable Method at(long method, boolean isPermanent) {
    if ((memory.u16(method + flagsAt) & CLASSIFICATION_MASK) == DYNAMIC) {
      String name = memory.string(memory.word(method + dynamicNameAt), MAX_NAME);
      return name == null ? null : new Method(Routine.named(name), null, 0);
    }
    long chunk = method - (long) memory.u8(method + chunkIndexAt) * alignment - chunkSize;
    long type = memory.word(chunk + typeAt);
    int low = memory.u16(method + lowRowAt) & ((1 << lowRowBits) - 1);
    int row = (memory.u16(chunk + highRowAt) << lowRowBits | low) & ((1 << ROW_BITS) - 1);
    Assembly assembly = types.assemblyOf(type, isPermanent);
    if (assembly == null) {
      return null;
    }
    Routine routine = MethodNames.of(assembly.metadata(), types.rowOf(type), row);
    return routine.name().isEmpty() ? null : new Method(routine, assembly, row);
  }
}
