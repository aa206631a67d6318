package dev.jfathom.hotspot.thread;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.memory.ReadBatch;
import dev.jfathom.core.runtime.ThreadNames;
import dev.jfathom.hotspot.heap.JavaField;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.heap.JavaString;
import dev.jfathom.hotspot.layout.Field;
import dev.jfathom.hotspot.layout.ThreadLayout;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds a thread's JavaThread by its id, and from there its Thread objects and its Java name. */
public final class JavaThreads implements ThreadNames {
  private final MemoryReader memory;
  private final ThreadLayout layout;
  private final JavaHeap heap;
  private final JavaField nameField;
  private final JavaField javaThreadField;
  private final JavaField valueField;
  private final JavaString name;
  private final ReadBatch batch = new ReadBatch();
  private final IntLongHashMap threadsById = new IntLongHashMap();
  private boolean listIsCurrent;

  public JavaThreads(MemoryReader memory, ThreadLayout layout, JavaHeap heap) {
    this.memory = memory;
    this.layout = layout;
    this.heap = heap;
    nameField = heap.field("java/lang/Thread", "name");
    javaThreadField = heap.field("java/lang/Thread", "eetop");
    valueField = heap.field("java/lang/String", "value");
    name = new JavaString(memory, heap);
  }

  /** The target has run, so the list is worth reading again if a thread is not found. */
  @Override
  public void targetAdvanced() {
    listIsCurrent = false;
  }

  /** GC threads, native threads and threads that are just starting have no name. */
  @Override
  public Supplier<@Nullable String> readerOf(int threadId) {
    ThreadName last = new ThreadName();
    return () -> nameOf(threadId, last);
  }

  /** If the name has not changed, this takes one system call and allocates nothing. */
  private @Nullable String nameOf(int threadId, ThreadName last) {
    if (last.text == null || !isUnchanged(last)) {
      memory.forget();
      last.text = read(find(threadId), last);
    }
    return last.text;
  }

  private boolean isUnchanged(ThreadName last) {
    int length = last.bytes.length;
    listRanges(last);
    memory.read(batch);
    for (int range = 0; range < ThreadName.RANGES; range++) {
      if (!batch.isComplete(range)) {
        return false;
      }
    }
    return Arrays.equals(batch.data(), 0, length, last.bytes, 0, length);
  }

  private void listRanges(ThreadName last) {
    batch.clear();
    for (int range = 0; range < ThreadName.RANGES; range++) {
      batch.add(
          last.addresses[range],
          range < ThreadName.RANGES - 1 ? memory.wordSize() : last.characterBytes);
    }
  }

  private @Nullable String read(long thread, ThreadName into) {
    long object = thread == 0 ? 0 : platformThreadObject(thread);
    // Check that the object points back to the thread, in case a collection has reused its address.
    if (object == 0 || memory.unsigned(javaThreadField.addressIn(object), Long.BYTES) != thread) {
      return null;
    }
    long string = nameField.referenceIn(object);
    String text = name.read(string);
    if (text == null) {
      return null;
    }
    into.addresses[0] = rootOf(thread);
    into.addresses[1] = javaThreadField.addressIn(object);
    into.addresses[2] = nameField.addressIn(object);
    into.addresses[3] = valueField.addressIn(string);
    into.addresses[4] = name.address();
    into.characterBytes = name.byteCount();
    listRanges(into);
    into.bytes = new byte[batch.offset(ThreadName.RANGES)];
    for (int range = 0; range < ThreadName.RANGES; range++) {
      // Read through the cache, to get the same bytes that the name was made from.
      memory.read(batch.address(range), into.bytes, batch.offset(range), batch.length(range));
    }
    return text.equals(into.text) ? into.text : text;
  }

  /** The Thread object of a JavaThread. */
  public long platformThreadObject(long thread) {
    return heap.rootAt(rootOf(thread));
  }

  private long rootOf(long thread) {
    long field = thread + layout.threadObject;
    return layout.threadObjectIsHandle ? memory.word(field) : field;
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
