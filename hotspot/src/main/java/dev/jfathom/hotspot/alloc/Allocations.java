package dev.jfathom.hotspot.alloc;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.layout.AllocationLayout;
import dev.jfathom.hotspot.thread.JavaThreads;
import org.jspecify.annotations.Nullable;

/** Reads what a VM knows of its allocations. */
public final class Allocations {
  public static final long UNKNOWN = -1;

  private final MemoryReader memory;
  private final JavaHeap heap;
  private final JavaThreads threads;
  private final @Nullable AllocationLayout layout;
  private final LongObjectHashMap<String> names = new LongObjectHashMap<>();

  public Allocations(
      MemoryReader memory, JavaHeap heap, JavaThreads threads, @Nullable AllocationLayout layout) {
    this.memory = memory;
    this.heap = heap;
    this.threads = threads;
    this.layout = layout;
  }

  /** Forgets what was read: counts have grown, and a class may have given way to another. */
  public void targetAdvanced() {
    memory.forget();
    threads.targetAdvanced();
    names.clear();
  }

  /** As in Java source; null if there is no class at the address. */
  public @Nullable String className(long klass) {
    String name = names.get(klass);
    if (name == null && (name = heap.nameOf(klass)) != null) {
      names.put(klass, name);
    }
    return name;
  }

  /** Over the life of the thread with this id in the VM's pid namespace, or {@link #UNKNOWN}. */
  public long bytesOf(int threadId) {
    long thread = threads.find(threadId);
    if (thread == 0 || layout == null) {
      return UNKNOWN;
    }
    int failures = memory.failures();
    long bytes = layout.allocatedBytes(memory, thread);
    return memory.failures() == failures ? bytes : UNKNOWN;
  }
}
