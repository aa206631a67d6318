package dev.jfathom.coreclr.code;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.coreclr.layout.Layout;
import dev.jfathom.coreclr.type.MethodDescs;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the code at a pc, and remembers the functions that are never freed. */
public final class CodeMap {
  private static final int MAX_CACHED = 50_000;
  private static final Code.Stub CALL_STUB = new Code.Stub("call stub");

  private final MemoryReader memory;
  private final RangeSections sections;
  private final JitCode jit;
  private final PrecompiledCode precompiled;
  private final NavigableMap<Long, Code.Function> permanent = new TreeMap<>();

  public CodeMap(MemoryReader memory, Layout layout, MethodDescs methods) {
    this.memory = memory;
    sections = new RangeSections(memory, layout);
    jit = new JitCode(memory, layout, methods);
    precompiled = new PrecompiledCode(memory, layout, methods);
  }

  public RangeSections sections() {
    return sections;
  }

  /** Null if the section has no code at the pc, or it cannot be read. */
  public @Nullable Code at(RangeSections.Section section, long pc) {
    Map.Entry<Long, Code.Function> below = permanent.floorEntry(pc);
    if (below != null && below.getValue().range().contains(pc)) {
      return below.getValue();
    }
    int failures = memory.failures();
    Code code;
    if (section.heap() != 0) {
      code = jit.at(section, pc);
    } else {
      code = section.module() != 0 ? precompiled.at(section, pc) : CALL_STUB;
    }
    boolean isWhole = memory.failures() == failures;
    if (isWhole && section.isPermanent() && code instanceof Code.Function function) {
      if (permanent.size() >= MAX_CACHED) {
        permanent.clear();
      }
      permanent.put(function.range().begin(), function);
    }
    return isWhole ? code : null;
  }
}
