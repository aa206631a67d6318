package dev.jfathom.hotspot.alloc;

import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.procedures.IntLongProcedure;
import com.carrotsearch.hppc.procedures.LongLongProcedure;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.AllocationFunctions;
import dev.jfathom.core.runtime.RuntimeAllocations;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.heap.TlabReader;
import dev.jfathom.hotspot.layout.AllocationLayout;
import dev.jfathom.hotspot.layout.ThreadLayout;
import dev.jfathom.hotspot.layout.VmFlags;
import dev.jfathom.hotspot.layout.VmLayout;
import dev.jfathom.hotspot.thread.JavaThreads;
import org.jspecify.annotations.Nullable;

/** Reads what a VM knows of its allocations. */
public final class Allocations implements RuntimeAllocations {
  private final MemoryReader memory;
  private final JavaHeap heap;
  private final JavaThreads threads;
  private final @Nullable AllocationLayout layout;
  private final VmLayout vm;
  private final boolean usesTlabs;
  private final int objectAlignment;
  private final LongObjectHashMap<String> names = new LongObjectHashMap<>();
  private @Nullable TlabReader tlabs;

  public Allocations(MemoryReader memory, VmLayout vm, VmFlags flags) {
    this.memory = memory;
    this.vm = vm;
    heap = new JavaHeap(memory, vm, flags);
    threads = new JavaThreads(memory, vm.threads(), heap);
    layout = vm.late().allocation().orElse(null);
    usesTlabs = flags.usesTlabs();
    objectAlignment = flags.objectAlignment();
  }

  @Override
  public boolean usesTlabs() {
    return usesTlabs;
  }

  @Override
  public boolean readTlab(AllocationFunctions.Call opening, LongLongProcedure objects) {
    if (tlabs == null) {
      tlabs = new TlabReader(memory, heap, objectAlignment);
    }
    return tlabs.read(
        opening.object(), opening.tlabBytes(), opening.type(), opening.objectBytes(), objects);
  }

  @Override
  public void targetAdvanced() {
    memory.forget();
    threads.targetAdvanced();
    names.clear();
  }

  @Override
  public @Nullable String className(long klass) {
    String name = names.get(klass);
    if (name == null && (name = heap.nameOf(klass)) != null) {
      names.put(klass, name);
    }
    return name;
  }

  @Override
  public long bytesOf(int threadId) {
    return bytesOfThreadAt(threads.find(threadId));
  }

  @Override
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

  @Override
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
