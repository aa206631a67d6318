package dev.jfathom.hotspot.thread;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.layout.ThreadLayout;
import dev.jfathom.hotspot.layout.VmLayout;
import dev.jfathom.hotspot.meta.ClassFields;
import org.jspecify.annotations.Nullable;

/** Finds the Java name of a thread. The kernel's has 15 bytes at most, and is often just "java". */
public final class JavaThreads {
  private final MemoryReader memory;
  private final ThreadLayout layout;
  private final long threadClassAddress;
  private final JavaHeap heap;
  private final ClassFields fields;
  private final IntLongHashMap threadsById = new IntLongHashMap();
  private boolean listIsCurrent;
  private int nameOffset = ClassFields.ABSENT;

  public JavaThreads(MemoryReader memory, VmLayout vm, JavaHeap heap, ClassFields fields) {
    this.memory = memory;
    this.layout = vm.threads();
    this.threadClassAddress = vm.heap().threadClassAddress;
    this.heap = heap;
    this.fields = fields;
  }

  /** The target has run, so the list is worth reading again if a thread is not found. */
  public void targetAdvanced() {
    listIsCurrent = false;
  }

  /**
   * The name of the thread that has this id in the VM's own pid namespace. Null for a thread of the
   * collector or of native code, one that is just starting, and while the name is being moved.
   */
  public @Nullable String nameOf(int threadId) {
    long thread = find(threadId);
    if (thread == 0) {
      return null;
    }
    if (nameOffset == ClassFields.ABSENT) {
      nameOffset = fields.offsetOf(memory.word(threadClassAddress), "name");
    }
    long field = thread + layout.threadObject;
    long object = heap.rootAt(layout.threadObjectIsHandle ? memory.word(field) : field);
    return object == 0 ? null : heap.string(heap.referenceAt(object + nameOffset));
  }

  private long find(int threadId) {
    long thread = threadsById.get(threadId);
    if (thread != 0 && idOf(thread) == threadId) {
      return thread;
    }
    if (listIsCurrent) {
      return 0;
    }
    listIsCurrent = true;
    threadsById.clear();
    layout.forEachThread(memory, listed -> threadsById.put(idOf(listed), listed));
    return threadsById.get(threadId);
  }

  private int idOf(long thread) {
    return layout.threadId.readInt(memory, layout.osThread.read(memory, thread));
  }
}
