package dev.jfathom.hotspot.meta;

import dev.jfathom.core.frame.HiddenClasses;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.CallCacheLayout;
import dev.jfathom.hotspot.layout.MetadataLayout;
import org.jspecify.annotations.Nullable;

/** Finds what an invoke bytecode calls, in its constant pool (constantPool.hpp). */
public final class Callees {
  /**
   * The method that an invoke names.
   *
   * @param address of its Method; 0 if the call is dispatched or has not been resolved
   * @param method null if the address is 0
   */
  public record Callee(Routine routine, long address, @Nullable JavaMethod method) {}

  private static final int MAX_VTABLE_INDEX = 1 << 20;

  /** In Java 8, marks the slot of a class that is not resolved, which points to its name. */
  private static final long IS_SYMBOL = 1;

  private final MemoryReader memory;
  private final MetadataLayout layout;
  private final Methods methods;
  private final Symbols symbols;

  public Callees(MemoryReader memory, MetadataLayout layout, Methods methods) {
    this.memory = memory;
    this.layout = layout;
    this.methods = methods;
    symbols = new Symbols(memory, layout);
  }

  /** Null for a dynamic call site or a method handle, and if the names cannot be read. */
  public @Nullable Callee of(long pool, int opcode, int cacheIndex) {
    if (opcode < Opcodes.INVOKEVIRTUAL || opcode > Opcodes.INVOKEINTERFACE) {
      return null;
    }
    CallCacheLayout cache = layout.callCache;
    long entry = cache.entry(memory, pool, cacheIndex);
    long address =
        opcode == Opcodes.INVOKEINTERFACE
            ? 0
            : cache.method(memory, entry, opcode == Opcodes.INVOKEVIRTUAL);
    JavaMethod method = address > MAX_VTABLE_INDEX ? methods.confirmedAt(address) : null;
    if (method != null) {
      return new Callee(method.routine(), address, method);
    }
    // Each of these slots has two indexes: of class and name-and-type, then of name and type.
    long reference = symbols.slot(pool, cache.poolIndex(memory, entry));
    long nameAndType = symbols.slot(pool, memory.u16(reference + Short.BYTES));
    String name = symbols.inPool(pool, memory.u16(nameAndType));
    String owner = className(pool, symbols.slot(pool, memory.u16(reference)));
    return name == null || owner == null
        ? null
        : new Callee(new Routine(HiddenClasses.stableName(owner), name, "", ""), 0, null);
  }

  private @Nullable String className(long pool, long slot) {
    if (layout.callCache.classSlotsHaveNames) {
      return symbols.inPool(pool, memory.u16(slot + Short.BYTES));
    }
    long pointer = memory.word(slot);
    return symbols.text(
        (pointer & IS_SYMBOL) != 0 ? pointer - IS_SYMBOL : layout.className.read(memory, pointer));
  }
}
