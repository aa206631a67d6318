package dev.jfathom.recorder.collect;

import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.runtime.RuntimeAllocations;
import dev.jfathom.core.runtime.RuntimeInstance;
import dev.jfathom.core.runtime.RuntimeThreads;
import dev.jfathom.core.runtime.ThreadNames;
import dev.jfathom.core.walk.SaveScript;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The runtime of one recorded process, with the readers that the recording has needed so far. */
public final class OpenRuntime {
  private final RuntimeInstance runtime;
  private final String description;
  private final List<String> caveats;
  private final Precision precision;
  private final @Nullable ThreadNames names;
  private final long openedNanos = System.nanoTime();
  private @Nullable RuntimeThreads threads;
  private @Nullable SaveScript saveScript;

  /** Reads now what a report needs, since the process may have exited by then. */
  OpenRuntime(RuntimeInstance runtime, Precision precision) {
    this.runtime = runtime;
    this.precision = precision;
    runtime.codeReuse().start();
    runtime.codeReuse().refresh();
    description = runtime.description();
    caveats = runtime.caveats();
    names = runtime.newThreadNames().orElse(null);
  }

  /** Null if the runtime does not tell what its threads do. Opened when first asked for. */
  public @Nullable RuntimeThreads threads() {
    if (threads == null) {
      threads = runtime.newThreads().orElse(null);
    }
    return threads;
  }

  /** A new reader, for use by one thread; null if the runtime does not count its allocations. */
  public @Nullable RuntimeAllocations newAllocations(Memory memory) {
    return runtime.newAllocations(memory).orElse(null);
  }

  /** Null if the runtime keeps nothing outside its stacks, or cannot describe how to save that. */
  public @Nullable SaveScript saveScript() {
    if (saveScript == null) {
      saveScript = runtime.newSaveScript().orElse(null);
    }
    return saveScript;
  }

  /** How long ago it was opened. */
  public long ageNanos() {
    return System.nanoTime() - openedNanos;
  }

  RuntimeInstance instance() {
    return runtime;
  }

  String description() {
    return description;
  }

  List<String> caveats() {
    return caveats;
  }

  Precision precision() {
    return precision;
  }

  @Nullable ThreadNames names() {
    return names;
  }
}
