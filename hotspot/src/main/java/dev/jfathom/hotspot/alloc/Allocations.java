package dev.jfathom.hotspot.alloc;

import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.procedures.IntLongProcedure;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.heap.TlabReader;
import dev.jfathom.hotspot.layout.AllocationLayout;
import dev.jfathom.hotspot.layout.ThreadLayout;
import dev.jfathom.hotspot.layout.VmFlags;
import dev.jfathom.hotspot.layout.VmLayout;
import dev.jfathom.hotspot.thread.JavaThreads;
import org.jspecify.annotations.Nullable;

/** Reads what a VM knows of its allocations. */
public final class Allocations {
  public static final long UNKNOWN = -1;

  private final MemoryReader memory;
  private final JavaHeap heap;
  private final JavaThreads threads;
  private final @Nullable AllocationLayout layout;
  private final VmLayout vm;
  private final VmFlags flags;
  private final boolean usesTlabs;
  private final int objectAlignment;
  private final LongObjectHashMap<String> names = new LongObjectHashMap<>();

  public Allocations(MemoryReader memory, VmLayout vm, VmFlags flags) {
    this.memory = memory;
    this.vm = vm;
    this.flags = flags;
    heap = new JavaHeap(memory, vm, flags);
    threads = new JavaThreads(memory, vm.threads(), heap);
    layout = vm.late().allocation().orElse(null);
    usesTlabs = flags.usesTlabs();
    objectAlignment = flags.objectAlignment();
  }

  /** A reader with a cache of its own, so that another thread may use it. */
  public Allocations through(Memory other) {
    return new Allocations(new MemoryReader(other, memory.wordSize()), vm, flags);
  }

  public boolean usesTlabs() {
    return usesTlabs;
  }

  /** It shares this reader's cache. */
  public TlabReader newTlabReader() {
    return new TlabReader(memory, heap, objectAlignment);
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
    return bytesOfThreadAt(threads.find(threadId));
  }

  /** Gives the id and the bytes of each thread whose count can be read. */
  public void forEachThread(IntLongProcedure action) {
    ThreadLayout list = vm.threads();
    list.forEachThread(
        memory,
        thread -> {
          long bytes = bytesOfThreadAt(thread);
          if (bytes >= 0) {
            action.apply(list.threadId.readInt(memory, list.osThread.read(memory, thread)), bytes);
          }
        });
  }

  /** Over the lives of all threads that have ended, or {@link #UNKNOWN}. */
  public long bytesOfEndedThreads() {
    if (layout == null || layout.endedCountAddress() == 0) {
      return UNKNOWN;
    }
    int failures = memory.failures();
    long bytes = memory.unsigned(layout.endedCountAddress(), Long.BYTES);
    return memory.failures() == failures ? bytes : UNKNOWN;
  }

  private long bytesOfThreadAt(long thread) {
    if (thread == 0 || layout == null) {
      return UNKNOWN;
    }
    int failures = memory.failures();
    long bytes = layout.allocatedBytes(memory, thread);
    return memory.failures() == failures ? bytes : UNKNOWN;
  }
}
