package dev.jfathom.hotspot.continuation;

import com.carrotsearch.hppc.IntIntHashMap;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.walk.SavedData;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.SuspendHook;
import dev.jfathom.hotspot.heap.JavaField;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.heap.JavaString;
import dev.jfathom.hotspot.thread.JavaThreads;
import org.jspecify.annotations.Nullable;

/**
 * Copies the stack chunks of the continuation that a suspended thread is running. After a yield the
 * VM thaws only the top frames, and fetches more as those return, so the chunks match the stack
 * only at this moment.
 *
 * <pre>
 * carrier Thread -cont-> Continuation -tail-> StackChunk -parent-> StackChunk ...
 * </pre>
 */
public final class ContinuationSaver implements SuspendHook {
  static final String CONTINUATION = "jdk/internal/vm/Continuation";
  static final String CHUNK = "jdk/internal/vm/StackChunk";
  private static final int MAX_CHUNKS = 1024;
  private static final int MAX_MISSED_THREADS = 4096;
  private static final long FAILED = -1;

  private final MemoryReader memory;
  private final JavaHeap heap;
  private final JavaThreads threads;
  private final JavaString name;
  private final JavaField threadName;
  private final JavaField continuation;
  private final JavaField preempted;
  private final JavaField tail;
  private final JavaField parent;
  private final JavaField size;
  private final JavaField sp;
  private final JavaField bottom;
  private final JavaField argumentSize;
  private final SavedData trialRun = new SavedData();
  private final IntIntHashMap misses = new IntIntHashMap();
  private boolean hasFoundFields;
  private boolean hasSeenContinuation;
  private long suspensions;
  private long thread;

  /** The reader, the heap and the threads must not be shared with code on another thread. */
  public ContinuationSaver(MemoryReader memory, JavaHeap heap, JavaThreads threads) {
    this.memory = memory;
    this.heap = heap;
    this.threads = threads;
    name = new JavaString(memory, heap);
    threadName = heap.field("java/lang/Thread", "name");
    continuation = heap.field("java/lang/Thread", "cont");
    preempted = heap.field(CONTINUATION, "preempted");
    tail = heap.field(CONTINUATION, "tail");
    parent = heap.field(CHUNK, "parent");
    size = heap.field(CHUNK, "size");
    sp = heap.field(CHUNK, "sp");
    bottom = heap.field(CHUNK, "bottom");
    argumentSize = heap.field(CHUNK, "argsize");
  }

  @Override
  public void beforeSuspend(int threadId) {
    memory.forget();
    // GC threads are never in the list, so back off exponentially from reading it again for them.
    if (Integer.bitCount(misses.get(threadId)) <= 1) {
      threads.targetAdvanced();
    }
    thread = threads.find(threadId);
    if (thread == 0) {
      if (misses.size() >= MAX_MISSED_THREADS) {
        misses.clear();
      }
      misses.addTo(threadId, 1);
    } else {
      misses.remove(threadId);
    }
    if (!hasFoundFields && (hasSeenContinuation || Long.bitCount(suspensions++) <= 1)) {
      // Looking up the fields is slow, so do a trial run before the thread is suspended and discard
      // the result. This delays the sample, so back off exponentially in a program with no virtual
      // threads.
      trialRun.clear();
      save(thread, trialRun);
      hasFoundFields = trialRun.first(SavedTags.CHUNK) != SavedData.NONE;
    }
  }

  @Override
  public void whileSuspended(StackSnapshot snapshot) {
    memory.forget();
    save(thread, snapshot.saved());
  }

  /** Adds the frames and the name of the virtual thread that a JavaThread carries, if any. */
  public void save(long thread, SavedData saved) {
    long carrier = thread == 0 ? 0 : threads.platformThreadObject(thread);
    long running = continuation.referenceIn(carrier);
    if (running == 0) {
      return;
    }
    hasSeenContinuation = true;
    long mounted = threads.currentThreadObject(thread);
    if (mounted != carrier && name.locate(threadName.referenceIn(mounted))) {
      int tag = name.isWide() ? SavedTags.WIDE_NAME : SavedTags.LATIN_NAME;
      saved.add(tag, memory, name.address(), name.byteCount());
    }
    // A thread that was preempted has its frames in the heap already, and still on the stack.
    long chunks =
        memory.u8(preempted.addressIn(running)) == 0 ? saveChunks(running, saved) : FAILED;
    // A concurrent collector may have moved a chunk and reused its memory, so read the chain again.
    memory.forget();
    if (chunks != FAILED
        && chunks
            == saveChunks(continuation.referenceIn(threads.platformThreadObject(thread)), null)) {
      saved.add(SavedTags.END_OF_CHUNKS, memory, 0, 0);
    }
  }

  /**
   * Returns the sum of the chunks' addresses, or FAILED. Saves nothing if {@code saved} is null.
   */
  private long saveChunks(long running, @Nullable SavedData saved) {
    long sum = 0;
    long chunk = tail.referenceIn(running);
    for (int i = 0; chunk != 0; i++, chunk = parent.referenceIn(chunk)) {
      if (i == MAX_CHUNKS
          || sp.addressIn(chunk) == 0
          || (saved != null && !saveFrames(chunk, saved))) {
        return FAILED;
      }
      sum += chunk;
    }
    return sum;
  }

  /** A chunk's sp and bottom count words from the end of its fields. */
  private boolean saveFrames(long chunk, SavedData saved) {
    long top = intIn(chunk, sp);
    long end =
        bottom.addressIn(chunk) != 0
            ? intIn(chunk, bottom)
            : intIn(chunk, size) - intIn(chunk, argumentSize);
    if (top >= end) {
      return true;
    }
    long first = top - SavedTags.LINK_WORDS;
    long address = chunk + heap.instanceSize(chunk) + first * memory.wordSize();
    long length = Math.min((end - first) * memory.wordSize(), Integer.MAX_VALUE);
    return saved.add(SavedTags.CHUNK, memory, address, (int) length);
  }

  private long intIn(long object, JavaField field) {
    return memory.s32(field.addressIn(object));
  }
}
