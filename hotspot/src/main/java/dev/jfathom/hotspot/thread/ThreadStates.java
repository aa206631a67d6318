package dev.jfathom.hotspot.thread;

import dev.jfathom.core.dump.JavaThread;
import dev.jfathom.core.dump.JavaThread.Status;
import dev.jfathom.core.dump.JavaThread.ThreadObject;
import dev.jfathom.core.dump.LockObject;
import dev.jfathom.core.dump.LockWait;
import dev.jfathom.core.dump.LockWait.Kind;
import dev.jfathom.core.dump.LockWait.Owner;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.hotspot.layout.StateLayout;
import dev.jfathom.hotspot.lock.ClassWaits;
import dev.jfathom.hotspot.lock.LockObjects;
import dev.jfathom.hotspot.lock.Monitors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a thread is doing, in two steps: first a few fields while the thread is not running,
 * and later the objects that they point to. It handles one thread at a time.
 */
public final class ThreadStates {
  /** These classes count as locks even while they have no exclusive owner. */
  private static final List<String> KNOWN_LOCKS =
      List.of("java.util.concurrent.locks.Reentrant", "java.util.concurrent.locks.StampedLock");

  private final MemoryReader memory;
  private final StateLayout layout;

  private final JavaThreads threads;
  private final ThreadObjects objects;
  private final Monitors monitors;
  private final LockObjects locks;
  private final ClassWaits classWaits;

  private long thread;
  private long object;
  private long mounted;
  private boolean continuationRuns;
  private long vmState;
  private long pendingMonitor;
  private long waitingMonitor;
  private long parkBlocker;
  private @Nullable Status status;

  public ThreadStates(JavaThreads threads, Monitors monitors, LockObjects locks) {
    memory = locks.memory();
    layout = locks.layout();

    this.threads = threads;
    this.monitors = monitors;
    this.locks = locks;
    classWaits = new ClassWaits(locks);
    objects = new ThreadObjects(memory, locks.heap());
  }

  /** The first step: reads the fields of a JavaThread. */
  public void observe(long thread) {
    this.thread = thread;
    vmState = layout.threadState.read(memory, thread);
    pendingMonitor = layout.pendingMonitor.read(memory, thread);
    waitingMonitor = layout.waitingMonitor.read(memory, thread);
    object = platformObjectOf(thread);
    long current = object == 0 ? 0 : threads.currentThreadObject(thread);
    mounted = current == object ? 0 : current;
    continuationRuns = objects.runsContinuation(object);
    status = objects.statusOf(object);
    parkBlocker = objects.parkBlockerOf(mounted == 0 ? object : mounted);
  }

  public boolean carriesVirtualThread() {
    return continuationRuns;
  }

  /** Null if the heap cannot be read and the thread is not waiting to enter a monitor. */
  public @Nullable Status status() {
    return status == null && pendingMonitor != 0 ? Status.BLOCKED : status;
  }

  public JavaThread describe() {
    // An odd value is the transition out of the state with the next lower number.
    long state = vmState & ~1;
    return new JavaThread(
        thread,
        objects.describe(object),
        status(),
        state == layout.stateInJava || state == layout.stateInVm,
        objects.describe(mounted));
  }

  /** Null if the thread, whose stack is given, waits for no lock and no class. */
  public @Nullable LockWait lockWait(StackSnapshot stack) {
    LockWait wait = objectWait();
    long klass = 0;
    if (wait != null) {
      klass = classWaits.classWithLock(wait.lock(), stack);
    } else if (status == Status.RUNNABLE && vmState == layout.stateBlocked) {
      klass = classWaits.classNotedBy(thread, stack);
    }
    if (klass == 0) {
      return wait;
    }
    // The lock is held while the class is linked, but not while its initialiser runs.
    Owner owner = wait == null ? null : wait.owner();
    long initializer = classWaits.initializerOf(klass);
    if (owner == null && initializer != 0 && initializer != thread) {
      owner = owner(initializer);
    }
    return new LockWait(Kind.INITIALIZATION, classWaits.describe(klass), owner);
  }

  private @Nullable LockWait objectWait() {
    if (pendingMonitor != 0 && pendingMonitor != waitingMonitor) {
      return monitorWait(Kind.ENTER, pendingMonitor);
    }
    if (waitingMonitor != 0) {
      return monitorWait(
          status == Status.BLOCKED ? Kind.REENTER : Kind.NOTIFICATION, waitingMonitor);
    }
    boolean isParked = status == Status.PARKED || status == Status.PARKED_TIMED;
    return isParked && parkBlocker != 0
        ? new LockWait(Kind.PARK, locks.describe(parkBlocker), ownerOfSynchronizer(parkBlocker))
        : null;
  }

  /**
   * The wait for a lock that another thread holds, with no owner filled in; null for other waits.
   */
  public @Nullable LockWait contention() {
    if (pendingMonitor != 0) {
      return new LockWait(Kind.ENTER, locks.describe(monitors.objectOf(pendingMonitor)), null);
    }
    if (parkBlocker == 0) {
      return null;
    }
    LockObject blocker = locks.describe(parkBlocker);
    boolean isLock =
        KNOWN_LOCKS.stream().anyMatch(blocker.type()::startsWith)
            || objects.exclusiveOwnerOf(parkBlocker) != 0;
    return isLock ? new LockWait(Kind.PARK, blocker, null) : null;
  }

  /** The Thread object; 0 unless it points back, since a collection may have reused its address. */
  private long platformObjectOf(long javaThread) {
    long found = threads.platformThreadObject(javaThread);
    return objects.javaThreadOf(found) == javaThread ? found : 0;
  }

  /**
   * Null if the thread has just acquired the monitor, which would look like a deadlock with itself.
   */
  private @Nullable LockWait monitorWait(Kind kind, long monitor) {
    Owner owner = kind == Kind.NOTIFICATION ? null : ownerOfMonitor(monitor);
    return owner != null && owner.threadAddress() == thread
        ? null
        : new LockWait(kind, locks.describe(monitors.objectOf(monitor)), owner);
  }

  private @Nullable Owner ownerOfMonitor(long monitor) {
    long owner = monitors.ownerOf(monitor);
    if (owner == 0) {
      long id = monitors.ownerId(monitor);
      return id == 0 && !monitors.hasAnonymousOwner(monitor) ? null : new Owner(0, id, null);
    }
    return owner(owner);
  }

  private @Nullable Owner ownerOfSynchronizer(long lock) {
    long owner = objects.exclusiveOwnerOf(lock);
    if (owner == 0) {
      return null;
    }
    long platform = objects.javaThreadOf(owner);
    return owner(platform != 0 ? platform : carrierOf(owner), owner);
  }

  private long carrierOf(long virtualThread) {
    long carrier = objects.javaThreadOf(objects.carrierOf(virtualThread));
    return carrier != 0 && threads.currentThreadObject(carrier) == virtualThread ? carrier : 0;
  }

  /** The thread itself, or the virtual thread that it carries. */
  private Owner owner(long javaThread) {
    long platform = platformObjectOf(javaThread);
    return owner(javaThread, platform == 0 ? 0 : threads.currentThreadObject(javaThread));
  }

  private Owner owner(long javaThread, long threadObject) {
    ThreadObject described = objects.describe(threadObject);
    return described == null
        ? new Owner(javaThread, 0, null)
        : new Owner(javaThread, described.id(), described.name());
  }
}
