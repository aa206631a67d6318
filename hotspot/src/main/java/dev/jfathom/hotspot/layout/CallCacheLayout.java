package dev.jfathom.hotspot.layout;

import dev.jfathom.core.memory.MemoryReader;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a constant pool's cache, by whose index an invoke bytecode names its callee once
 * its class is linked (cpCache.hpp, resolvedMethodEntry.hpp).
 *
 * <pre>
 * 8-21  follow the cache:  pool index | f1: static or special Method | f2: final Method or index
 * 22-   in an array:       Method, if the call is not dispatched | ... | pool index
 * </pre>
 */
public final class CallCacheLayout {
  private static final String ENTRY_ARRAY = "ConstantPoolCache::_resolved_method_entries";

  /** Whether a pool's slot for a class holds the index of its name, as it does from 9 on. */
  public final boolean classSlotsHaveNames;

  private final Field cache;
  private final @Nullable Field entryArray;
  private final int firstEntry;
  private final int entrySize;
  private final Field poolIndex;
  private final int directMethod;
  private final int finalMethod;

  CallCacheLayout(VmStructs structs) {
    classSlotsHaveNames = structs.has("ConstantPool::_resolved_klasses");
    cache = structs.field("ConstantPool::_cache");
    entryArray = structs.fieldIfPresent(ENTRY_ARRAY);
    entrySize = structs.size("ResolvedMethodEntry", "ConstantPoolCacheEntry");
    int index =
        structs.offset("ResolvedMethodEntry::_cpool_index", "ConstantPoolCacheEntry::_indices");
    poolIndex = new Field(index, Short.BYTES);
    boolean inArray = entryArray != null;
    firstEntry =
        inArray
            ? structs.offset("Array<ResolvedMethodEntry>::_data[0]")
            : structs.size("ConstantPoolCache");
    directMethod = inArray ? 0 : structs.offset("ConstantPoolCacheEntry::_f1");
    finalMethod = inArray ? 0 : structs.offset("ConstantPoolCacheEntry::_f2");
  }

  public long entry(MemoryReader memory, long pool, int index) {
    long base = cache.read(memory, pool);
    base = entryArray == null ? base : entryArray.read(memory, base);
    return base + firstEntry + (long) index * entrySize;
  }

  /** The index of the constant pool slot that has the callee's class and name. */
  public int poolIndex(MemoryReader memory, long entry) {
    return poolIndex.readInt(memory, entry);
  }

  /** The callee's Method; 0 or a vtable index if the call is unresolved or dispatched. */
  public long method(MemoryReader memory, long entry, boolean isInvokeVirtual) {
    return memory.word(entry + (isInvokeVirtual ? finalMethod : directMethod));
  }
}
