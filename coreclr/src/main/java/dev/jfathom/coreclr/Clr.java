package dev.jfathom.coreclr;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.AddressSpace;
import dev.jfathom.core.runtime.CodeReuse;
import dev.jfathom.core.runtime.RuntimeInstance;
import dev.jfathom.core.runtime.RuntimeThreads;
import dev.jfathom.core.runtime.ThreadNames;
import dev.jfathom.core.walk.FrameUnwinder;
import dev.jfathom.coreclr.code.CodeMap;
import dev.jfathom.coreclr.code.DebugInfo;
import dev.jfathom.coreclr.layout.Layout;
import dev.jfathom.coreclr.thread.ClrThreadNames;
import dev.jfathom.coreclr.thread.ClrThreads;
import dev.jfathom.coreclr.thread.ThreadList;
import dev.jfathom.coreclr.type.MethodDescs;
import dev.jfathom.coreclr.type.MethodTables;
import dev.jfathom.coreclr.type.Modules;
import dev.jfathom.coreclr.unwind.ClrUnwinder;
import dev.jfathom.coreclr.unwind.FreedCode;
import java.util.List;
import java.util.Optional;

/**
 * One running CoreCLR. Its unwinder and its thread names read through one cache, which the unwinder
 * drops when it is told that the target has advanced.
 */
final class Clr implements RuntimeInstance {
  private final AddressSpace process;
  private final MemoryReader memory;
  private final Layout layout;
  private final CodeMap code;
  private final ThreadList threads;
  private final FreedCode freed;

  /**
   * Checks the layout against the runtime, by finding the name of its first class.
   *
   * @throws SetupException if that fails
   */
  Clr(AddressSpace process, MemoryReader memory, Layout layout) {
    this.process = process;
    this.memory = memory;
    this.layout = layout;
    MethodTables types = typesThrough(memory);
    if (!types.nameOf(memory.word(layout.value("ObjectMethodTable"))).equals("System.Object")) {
      throw layout.unsupported("its types cannot be read");
    }
    code = new CodeMap(memory, layout, new MethodDescs(memory, layout, types));
    threads = new ThreadList(memory, layout, types);
    freed = new FreedCode(process.clock());
  }

  /** Whether the runtime has yet to load the classes that we need. */
  static boolean isStarting(MemoryReader memory, Layout layout) {
    return memory.word(layout.value("StringMethodTable")) == 0;
  }

  @Override
  public String description() {
    return layout.release().toString();
  }

  @Override
  public FrameUnwinder newUnwinder(FrameTable frames, boolean endAtManagedRoot) {
    return new ClrUnwinder(process, memory, code, threads, freed, frames);
  }

  @Override
  public List<String> caveats() {
    return DebugInfo.isKnownIn(layout.release()) && ClrThreads.knowsLocksIn(layout)
        ? List.of()
        : List.of(
            "Lines and locks are missing, since %s is newer than this jfathom."
                .formatted(layout.release()));
  }

  @Override
  public CodeReuse codeReuse() {
    return freed;
  }

  @Override
  public Optional<ThreadNames> newThreadNames() {
    return Optional.of(new ClrThreadNames(threads));
  }

  @Override
  public Optional<RuntimeThreads> newThreads() {
    MemoryReader reader = new MemoryReader(process.memory(), Long.BYTES);
    return Optional.of(new ClrThreads(reader, layout, typesThrough(reader)));
  }

  private MethodTables typesThrough(MemoryReader reader) {
    return new MethodTables(reader, layout, new Modules(reader, layout, process.files()));
  }
}
