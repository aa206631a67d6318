package dev.jfathom.hotspot.thread;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.heap.JavaField;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.heap.JavaString;
import dev.jfathom.hotspot.layout.Field;
import dev.jfathom.hotspot.layout.ThreadLayout;
import org.jspecify.annotations.Nullable;

/** Finds a thread's JavaThread by its id, and from there its Thread objects and its Java name. */
public final class JavaThreads {
  private final MemoryReader memory;
  private final ThreadLayout layout;
  private final JavaHeap heap;
  private final JavaField nameField;
  private final JavaString name;
  private final IntLongHashMap threadsById = new IntLongHashMap();
  private boolean listIsCurrent;

  public JavaThreads(MemoryReader memory, ThreadLayout layout, JavaHeap heap) {
    this.memory = memory;
    this.layout = layout;
    this.heap = heap;
    nameField = heap.field("java/lang/Thread", "name");
    name = new JavaString(memory, heap);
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
    return thread == 0 ? null : name.read(nameField.referenceIn(platformThreadObject(thread)));
  }

  /** The Thread object of a JavaThread. */
  public long platformThreadObject(long thread) {
    long field = thread + layout.threadObject;
    return heap.rootAt(layout.threadObjectIsHandle ? memory.word(field) : field);
  }

  /** What Thread.currentThread() gives on a JavaThread. */
  public long currentThreadObject(long thread) {
    Field handle = layout.currentThreadObject;
    return handle == null ? platformThreadObject(thread) : heap.rootAt(handle.read(memory, thread));
  }

  /** The address of the JavaThread with this id; 0 if there is none. */
  public long find(int threadId) {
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
