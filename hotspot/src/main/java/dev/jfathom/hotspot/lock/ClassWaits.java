package dev.jfathom.hotspot.lock;

import dev.jfathom.core.dump.LockObject;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.layout.InitializationLayout;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Finds the class that a thread waits for while another thread links or initialises it. VMStructs
 * exports no field for that, but the VM's frames at the top of the thread's stack point to the
 * class. Each word there is a candidate, and is accepted only if other data in the VM confirms it.
 */
public final class ClassWaits {
  /** The class of the lock that the VM keeps in a hidden field of each Class object. */
  private static final String LOCK_TYPE = "int[]";

  /**
   * How many words at the top of the stack are searched. The frames from
   * InstanceKlass::initialize_impl to the system call take about 150.
   */
  private static final int SEARCHED_WORDS = 1024;

  private final LockObjects locks;
  private final MemoryReader memory;
  private final JavaHeap heap;
  private final InitializationLayout layout;

  public ClassWaits(LockObjects locks) {
    this.locks = locks;
    memory = locks.memory();
    heap = locks.heap();
    layout = locks.layout().initialization;
  }

  /** The class whose initialisation lock this object is; 0 if it is an ordinary object. */
  public long classWithLock(LockObject lock, StackSnapshot waiter) {
    return lock.type().equals(LOCK_TYPE)
        ? firstWord(waiter, klass -> heap.hasFieldReferringTo(mirrorOf(klass), lock.address()))
        : 0;
  }

  /**
   * The class that a JavaThread waits for on one of the VM's own monitors; 0 if there is none. Such
   * a thread notes the class in a field of its own, at an offset that is not exported.
   */
  public long classNotedBy(long thread, StackSnapshot waiter) {
    if (!layout.mayUseVmMonitor) {
      return 0;
    }
    Set<Long> fields =
        LongStream.range(0, layout.threadSize / memory.wordSize())
            .mapToObj(i -> memory.word(thread + i * memory.wordSize()))
            .collect(Collectors.toSet());
    return firstWord(
        waiter, klass -> fields.contains(klass) && isInitializedByOther(klass, thread));
  }

  /** The JavaThread that is initialising a class; 0 if none is. */
  public long initializerOf(long klass) {
    return layout.initializerOf(memory, klass);
  }

  /** The class's Class object. */
  public LockObject describe(long klass) {
    return locks.describe(mirrorOf(klass));
  }

  private boolean isInitializedByOther(long klass, long thread) {
    long initializer = initializerOf(klass);
    return initializer != 0 && initializer != thread && mirrorOf(klass) != 0;
  }

  /**
   * The Class object for an address; 0 unless it points back, which proves that this is a class.
   */
  private long mirrorOf(long klass) {
    long mirror = heap.rootAt(layout.mirrorReference(memory, klass));
    return mirror != 0 && locks.classMirroredBy(mirror) == klass ? mirror : 0;
  }

  private long firstWord(StackSnapshot snapshot, LongPredicate test) {
    return LongStream.range(0, SEARCHED_WORDS)
        .map(i -> snapshot.registers().sp() + i * memory.wordSize())
        .takeWhile(snapshot::holds)
        .map(snapshot::word)
        .filter(word -> word != 0 && word % memory.wordSize() == 0)
        .filter(test)
        .findFirst()
        .orElse(0);
  }
}
