package dev.jfathom.hotspot.meta;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.core.frame.HiddenClasses;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.cache.CacheGuard;
import dev.jfathom.hotspot.cache.CacheValidator;
import dev.jfathom.hotspot.layout.MetadataLayout;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** Reads Methods by address, and caches them for as long as they are not replaced. */
public final class Methods {
  /** Unloaded methods are never looked up again, so the cache is cleared at this size. */
  private static final int MAX_CACHED = 50_000;

  private static final int HAS_LINE_TABLE = 1;

  private final MemoryReader memory;
  private final MetadataLayout layout;
  private final CacheValidator validator;
  private final Symbols symbols;
  private final SourceMaps sourceMaps;
  private final LongObjectHashMap<JavaMethod> cache = new LongObjectHashMap<>();

  public Methods(MemoryReader memory, MetadataLayout layout, CacheValidator validator) {
    this.memory = memory;
    this.layout = layout;
    this.validator = validator;
    symbols = new Symbols(memory, layout);
    sourceMaps = new SourceMaps(memory, layout, symbols);
  }

  /**
   * The method at an address, to be validated after the walk. Null if there is none, or if it may
   * be newer than the sample.
   */
  public @Nullable JavaMethod at(long address) {
    JavaMethod method = cache.get(address);
    if (method == null || method.guard.isStale()) {
      method = load(address);
    }
    return method != null && validator.use(method.guard) ? method : null;
  }

  /** The method that is at an address at this moment, for compiled code that keeps it alive. */
  public @Nullable JavaMethod confirmedAt(long address) {
    JavaMethod method = cache.get(address);
    if (method != null && validator.isValidNow(method.guard)) {
      return method;
    }
    method = load(address);
    return method != null && validator.isValidNow(method.guard) ? method : null;
  }

  private @Nullable JavaMethod load(long address) {
    int failures = memory.failures();
    JavaMethod method = address == 0 || address % memory.wordSize() != 0 ? null : read(address);
    if (memory.failures() != failures) {
      return null;
    }
    if (method != null) {
      if (cache.size() >= MAX_CACHED) {
        cache.clear();
      }
      cache.put(address, method);
    }
    return method;
  }

  /**
   * Reads a method. A new method can reuse all the addresses of a freed one, so the guard covers
   * the names too.
   */
  private @Nullable JavaMethod read(long address) {
    CacheGuard guard = validator.create();
    validator.stampMethod(guard);
    long constMethod = guard.watch(memory, address, layout.constMethod);
    long pool = guard.watch(memory, constMethod, layout.constants);
    int codeSize = (int) guard.watch(memory, constMethod, layout.codeSize);
    int nameIndex = (int) guard.watch(memory, constMethod, layout.nameIndex);
    int signatureIndex = (int) guard.watch(memory, constMethod, layout.signatureIndex);
    long holder = guard.watch(memory, pool, layout.poolHolder);
    if (holder == 0) {
      return null;
    }
    String signature = symbols.inPool(pool, signatureIndex);
    if (signature == null || !signature.startsWith("(")) {
      return null;
    }
    String name = symbols.watch(guard, symbols.slot(pool, nameIndex));
    String className = symbols.watch(guard, holder + layout.className.offset());
    if (name == null || className == null) {
      return null;
    }
    long bytecodes = constMethod + layout.constMethodSize;
    String sourceFile = sourceFile(holder);
    return new JavaMethod(
        guard,
        new Routine(HiddenClasses.stableName(className).intern(), name, signature, sourceFile),
        Modifier.isNative(layout.accessFlags.readInt(memory, address)),
        bytecodes,
        codeSize,
        lineTable(constMethod, bytecodes + codeSize),
        sourceMaps.of(pool, sourceFile));
  }

  /** Uses the class's pool, because a method handle intrinsic's own pool has only its names. */
  private String sourceFile(long holder) {
    long pool = layout.classConstants.read(memory, holder);
    int index = layout.sourceFileIndex.readInt(memory, layout.sourceFileInPool ? pool : holder);
    String name = index == 0 ? null : symbols.inPool(pool, index);
    return name == null ? "" : name.intern();
  }

  private LineTable lineTable(long constMethod, long start) {
    if ((layout.constMethodFlags.read(memory, constMethod) & HAS_LINE_TABLE) == 0) {
      return LineTable.NONE;
    }
    long end = constMethod + layout.constMethodWords.read(memory, constMethod) * memory.wordSize();
    return LineTable.read(new CompressedInts(memory, layout, start), end);
  }
}
