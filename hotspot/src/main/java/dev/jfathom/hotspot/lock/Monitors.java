package dev.jfathom.hotspot.lock;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.heap.MarkWord;
import dev.jfathom.hotspot.layout.Field;
import dev.jfathom.hotspot.layout.StateLayout;
import dev.jfathom.hotspot.layout.ThreadLayout;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * Finds the owner of an ObjectMonitor (objectMonitor.hpp), which it names in one of four ways:
 *
 * <pre>
 * the JavaThread                    up to 23
 * the id of the Thread object       from 24 on
 * an address in the owner's stack   if the owner had the lock before there was a monitor,
 * not at all                        or in that case from 23 on: the object is on its lock stack
 * </pre>
 */
public final class Monitors {
  private static final long ANONYMOUS_OWNER = 1;

  /** The smallest thread id in the owner field. Smaller values have special meanings. */
  private static final long FIRST_OWNER_ID = 3;

  private static final int MAX_LOCK_STACK = 64;

  /**
   * Limits the passes over all threads. They are slow, and futile if the owner has ended or is not
   * mounted.
   */
  private static final int MAX_PASSES = 16;

  /** How many entries of the list of monitors are read in all. */
  private static final int MAX_LISTED_MONITORS = 1 << 21;

  private final MemoryReader memory;
  private final StateLayout layout;
  private final ThreadLayout threads;
  private final JavaHeap heap;

  /**
   * The JavaThreads by address, by id, and by the objects on their lock stacks. Every entry that is
   * found is checked.
   */
  private final LongLongHashMap threadsByKey = new LongLongHashMap();

  private final TreeMap<Long, Long> threadsByStackBase = new TreeMap<>();
  private int passes;

  /**
   * The monitors that had an owner when the list was last read. Every entry that is found is
   * checked.
   */
  private final LongLongHashMap monitorsByObject = new LongLongHashMap();

  private int listedMonitors;

  public Monitors(MemoryReader memory, StateLayout layout, ThreadLayout threads, JavaHeap heap) {
    this.memory = memory;
    this.layout = layout;
    this.threads = threads;
    this.heap = heap;
  }

  /** Drops the index of threads, because the thread list has been read again. */
  public void forgetThreads() {
    threadsByKey.clear();
    threadsByStackBase.clear();
    passes = 0;
    listedMonitors = 0;
  }

  public long objectOf(long monitor) {
    long field = monitor + layout.monitorObject;
    // This field became a handle in the same release as JavaThread::_threadObj.
    return heap.rootAt(threads.threadObjectIsHandle ? memory.word(field) : field);
  }

  /** The id of the owner's Thread object, where the monitor has it; otherwise 0. */
  public long ownerId(long monitor) {
    long owner = layout.monitorOwner.read(memory, monitor);
    return layout.ownerId != null && owner >= FIRST_OWNER_ID ? owner : 0;
  }

  /**
   * Whether the monitor's owner is anonymous: it took the lock before another thread inflated it.
   */
  public boolean hasAnonymousOwner(long monitor) {
    return layout.lockStackTop != null
        && layout.monitorOwner.read(memory, monitor) == ANONYMOUS_OWNER;
  }

  /** The JavaThread that owns the monitor; 0 if none does. */
  public long ownerOf(long monitor) {
    long key = keyOf(monitor);
    long thread = lookUp(key);
    if (key != 0 && !matchesKey(thread, key) && passes++ < MAX_PASSES) {
      index();
      thread = lookUp(key);
    }
    return key != 0 && matchesKey(thread, key) ? thread : 0;
  }

  /** Whether a thread holds an object's lock at this moment. Biased locks are not detected. */
  public boolean holds(long thread, long object) {
    if (object == 0 || lockStackOf(thread).anyMatch(locked -> locked == object)) {
      return object != 0;
    }
    long mark = memory.word(object);
    if (!MarkWord.hasMonitor(mark)) {
      return MarkWord.isThinLocked(mark)
          && layout.isInStack(memory, thread, mark)
          && heap.nameOf(heap.classOf(object)) != null;
    }
    long monitor = heap.usesMonitorTable() ? findInList(object) : MarkWord.monitor(mark);
    return monitor != 0 && objectOf(monitor) == object && matchesKey(thread, keyOf(monitor));
  }

  /**
   * Finds an object's monitor in the list of all monitors, since the table is not exported; or 0.
   */
  private long findInList(long object) {
    long known = monitorsByObject.getOrDefault(object, 0);
    StateLayout.MonitorList list = layout.monitorsInUse;
    if (list == null || (known != 0 && objectOf(known) == object)) {
      return known;
    }
    monitorsByObject.clear();
    long monitor = memory.word(list.headAddress());
    for (; monitor != 0 && listedMonitors < MAX_LISTED_MONITORS; listedMonitors++) {
      if (layout.monitorOwner.read(memory, monitor) != 0) {
        monitorsByObject.put(objectOf(monitor), monitor);
      }
      monitor = memory.word(monitor + list.next());
    }
    return monitorsByObject.getOrDefault(object, 0);
  }

  private long keyOf(long monitor) {
    long owner = layout.monitorOwner.read(memory, monitor);
    if (owner != ANONYMOUS_OWNER || layout.lockStackTop == null) {
      return owner;
    }
    long stackLock = layout.stackLocker == null ? 0 : layout.stackLocker.read(memory, monitor);
    return stackLock != 0 ? stackLock : objectOf(monitor);
  }

  private long lookUp(long key) {
    Map.Entry<Long, Long> stack = threadsByStackBase.higherEntry(key);
    return threadsByKey.getOrDefault(key, stack == null ? 0 : stack.getValue());
  }

  private boolean matchesKey(long thread, long key) {
    return thread != 0
        && key != 0
        && (layout.isInStack(memory, thread, key) || keysOf(thread).anyMatch(own -> own == key));
  }

  private LongStream keysOf(long thread) {
    long own = layout.ownerId == null ? thread : layout.ownerId.read(memory, thread);
    return LongStream.concat(LongStream.of(own), lockStackOf(thread));
  }

  private LongStream lockStackOf(long thread) {
    Field top = layout.lockStackTop;
    long locks = top == null ? 0 : (top.read(memory, thread) - layout.lockStackBase) / wordSize();
    return LongStream.range(0, Math.min(locks, MAX_LOCK_STACK))
        .map(i -> heap.locked(memory.word(thread + layout.lockStackBase + i * wordSize())));
  }

  private void index() {
    threadsByKey.clear();
    threadsByStackBase.clear();
    threads.forEachThread(
        memory,
        thread -> {
          threadsByStackBase.put(layout.stackBase.read(memory, thread), thread);
          keysOf(thread).forEach(key -> threadsByKey.put(key, thread));
        });
  }

  private int wordSize() {
    return memory.wordSize();
  }
}
