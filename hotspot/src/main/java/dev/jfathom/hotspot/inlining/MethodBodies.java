package dev.jfathom.hotspot.inlining;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.MetadataLayout;
import dev.jfathom.hotspot.meta.Callees;
import dev.jfathom.hotspot.meta.Callees.Callee;
import dev.jfathom.hotspot.meta.JavaMethod;
import dev.jfathom.hotspot.meta.Methods;
import org.jspecify.annotations.Nullable;

/** Reads and caches the bytecodes of methods, and finds what their invokes call. */
final class MethodBodies {
  /** Bounds the cache's memory. A bytecode takes about seven bytes with its edges. */
  private static final int MAX_CACHED_BYTECODES = 200_000;

  /** A method's fixed cost in the cache, counted in bytecodes. */
  private static final int OVERHEAD = 30;

  private final MemoryReader memory;
  private final MetadataLayout layout;
  private final Callees callees;

  /**
   * The bytecodes of each method. A method that is replaced in the target is read into a new
   * JavaMethod, which is a new key.
   */
  private final LruCache<JavaMethod, Bytecodes> cache =
      new LruCache<>(MAX_CACHED_BYTECODES, code -> code.size() + OVERHEAD);

  MethodBodies(MemoryReader memory, MetadataLayout layout, Methods methods) {
    this.memory = memory;
    this.layout = layout;
    callees = new Callees(memory, layout, methods);
  }

  /** A method's bytecodes, cached. Null in the same cases as {@link Bytecodes#read}. */
  @Nullable Bytecodes of(JavaMethod method, long address) {
    Bytecodes code = cache.get(method);
    if (code == null) {
      int failures = memory.failures();
      code = Bytecodes.read(memory, layout, address);
      if (code != null && memory.failures() == failures) {
        cache.put(method, code);
      }
    }
    return code;
  }

  /** Null unless the callee is known and has bytecodes. */
  @Nullable Bytecodes of(Callee callee) {
    return callee.method() == null ? null : of(callee.method(), callee.address());
  }

  /** The method that an invoke bytecode calls. Null in the same cases as {@link Callees#of}. */
  @Nullable Callee calledAt(Bytecodes code, int invoke) {
    return callees.of(code.pool(), code.opcode(invoke), code.cacheIndex(invoke));
  }
}
