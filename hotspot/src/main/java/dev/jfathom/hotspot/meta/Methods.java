package dev.jfathom.hotspot.meta;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.core.frame.HiddenClasses;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.cache.Witness;
import dev.jfathom.hotspot.cache.Witnesses;
import dev.jfathom.hotspot.layout.MetadataLayout;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** Reads Methods by address, and caches them for as long as they are not replaced. */
public final class Methods {
  /** Unloaded methods are never asked for again, so the cache starts afresh at this size. */
  private static final int MAX_CACHED = 50_000;

  private static final int HAS_LINE_TABLE = 1;

  private final MemoryReader memory;
  private final MetadataLayout layout;
  private final Witnesses witnesses;
  private final Symbols symbols;
  private final SourceMaps sourceMaps;
  private final LongObjectHashMap<JavaMethod> cache = new LongObjectHashMap<>();

  public Methods(MemoryReader memory, MetadataLayout layout, Witnesses witnesses) {
    this.memory = memory;
    this.layout = layout;
    this.witnesses = witnesses;
    symbols = new Symbols(memory, layout);
    sourceMaps = new SourceMaps(memory, layout, symbols);
  }

  /**
   * The method at an address, to be confirmed after the walk. Null if there is none, or it may be
   * newer than the sample.
   */
  public @Nullable JavaMethod at(long address) {
    JavaMethod method = cache.get(address);
    if (method == null || method.witness.isStale()) {
      method = load(address);
    }
    return method != null && witnesses.use(method.witness) ? method : null;
  }

  /** The method that is at an address at this moment, for compiled code that keeps it alive. */
  public @Nullable JavaMethod confirmedAt(long address) {
    JavaMethod method = cache.get(address);
    if (method != null && witnesses.holdsNow(method.witness)) {
      return method;
    }
    method = load(address);
    return method != null && witnesses.holdsNow(method.witness) ? method : null;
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

  /** A successor can have all of its predecessor's addresses, so the names are watched too. */
  private @Nullable JavaMethod read(long address) {
    Witness witness = witnesses.create();
    witnesses.dateAsMethod(witness);
    long constMethod = witness.watch(memory, address, layout.constMethod);
    long pool = witness.watch(memory, constMethod, layout.constants);
    int codeSize = (int) witness.watch(memory, constMethod, layout.codeSize);
    int nameIndex = (int) witness.watch(memory, constMethod, layout.nameIndex);
    int signatureIndex = (int) witness.watch(memory, constMethod, layout.signatureIndex);
    long holder = witness.watch(memory, pool, layout.poolHolder);
    if (holder == 0) {
      return null;
    }
    String signature = symbols.inPool(pool, signatureIndex);
    if (signature == null || !signature.startsWith("(")) {
      return null;
    }
    String name = symbols.watch(witness, symbols.slot(pool, nameIndex));
    String className = symbols.watch(witness, holder + layout.className.offset());
    if (name == null || className == null) {
      return null;
    }
    long bytecodes = constMethod + layout.constMethodSize;
    String sourceFile = sourceFile(holder);
    return new JavaMethod(
        witness,
        new Routine(HiddenClasses.stableName(className).intern(), name, signature, sourceFile),
        Modifier.isNative(layout.accessFlags.readInt(memory, address)),
        bytecodes,
        codeSize,
        lineTable(constMethod, bytecodes + codeSize),
        sourceMaps.of(pool, sourceFile));
  }

  /** By the class's own pool: a method handle intrinsic has one with nothing but its names. */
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
