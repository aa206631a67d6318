package dev.jfathom.hotspot.layout;

import dev.jfathom.core.memory.MemoryReader;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The list of Java threads, and what a call from the VM into Java leaves on the stack. */
public final class ThreadLayout {
  /**
   * Ends the walk of a thread list that changed while it was read. This is more threads than Linux
   * can run.
   */
  private static final int MAX_THREADS = 1 << 18;

  public final Field osThread;
  public final Field threadId;
  public final int threadObject;

  /** Whether {@link #threadObject} points to the reference rather than being it. */
  public final boolean threadObjectIsHandle;

  /** A handle to the mounted virtual thread, or else the thread itself; null before 19. */
  public final @Nullable Field currentThreadObject;

  /**
   * A JavaFrameAnchor tells the last Java frame before native code; its sp is 0 if there is none.
   */
  public final int anchorSp;

  public final int anchorFp;
  public final int anchorPc;
  public final int wrapperAnchor;

  private final long listAddress;
  private final boolean isLinkedList;

  /** A linked list's next thread, or an array's elements. */
  private final Field link;

  private final int lengthOffset;

  ThreadLayout(VmStructs structs) {
    osThread = structs.field("JavaThread::_osthread", "Thread::_osthread");
    threadId = structs.field("OSThread::_thread_id");
    threadObject = structs.offset("JavaThread::_threadObj");
    threadObjectIsHandle = structs.typeName("JavaThread::_threadObj").equals("OopHandle");
    currentThreadObject = structs.fieldIfPresent("JavaThread::_vthread");
    anchorSp = structs.offset("JavaFrameAnchor::_last_Java_sp");
    anchorFp = structs.offset("JavaFrameAnchor::_last_Java_fp");
    anchorPc = structs.offset("JavaFrameAnchor::_last_Java_pc");
    wrapperAnchor = structs.offset("JavaCallWrapper::_anchor");
    isLinkedList = structs.has("Threads::_thread_list");
    listAddress = structs.address("Threads::_thread_list", "ThreadsSMRSupport::_java_thread_list");
    link = structs.field(isLinkedList ? "JavaThread::_next" : "ThreadsList::_threads");
    lengthOffset = isLinkedList ? 0 : structs.offset("ThreadsList::_length");
  }

  /**
   * Gives the address of each JavaThread. The list may change meanwhile, so some can be invalid.
   */
  public void forEachThread(MemoryReader memory, LongConsumer action) {
    long list = memory.word(listAddress);
    if (isLinkedList) {
      long thread = list;
      for (int i = 0; thread != 0 && i < MAX_THREADS; i++, thread = link.read(memory, thread)) {
        action.accept(thread);
      }
    } else {
      long elements = link.read(memory, list);
      int length = Math.min(memory.s32(list + lengthOffset), MAX_THREADS);
      for (long i = 0; i < length; i++) {
        action.accept(memory.word(elements + i * memory.wordSize()));
      }
    }
  }
}
