package dev.jfathom.process.dump;

import dev.jfathom.core.dump.DumpedThread;
import dev.jfathom.core.dump.JavaThread;
import dev.jfathom.core.dump.JavaThread.ThreadObject;
import dev.jfathom.core.dump.LockObject;
import dev.jfathom.core.dump.LockWait;
import dev.jfathom.core.dump.OsThread;
import dev.jfathom.core.dump.StackFrame;
import dev.jfathom.core.dump.ThreadStack;
import dev.jfathom.process.inspect.Inspector;
import dev.jfathom.process.inspect.ThreadCopy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Reads one thread with its locks, between two collections if it can. */
final class ThreadReader {
  private static final int ATTEMPTS = 4;
  private static final Duration PAUSE = Duration.ofMillis(1);

  /** The most pauses in one dump for garbage collections to end. */
  private static final int MAX_PAUSES = 500;

  private final Inspector inspector;
  private int pauses;
  private boolean metCollection;

  ThreadReader(Inspector inspector) {
    this.inspector = inspector;
  }

  /** Whether a thread had to be read while objects were moving. */
  boolean metCollection() {
    return metCollection;
  }

  DumpedThread read(OsThread thread) {
    for (int attempt = 1; ; attempt++) {
      long epoch = awaitStableHeap();
      DumpedThread read = readOnce(thread);
      if (waitsForItself(read) && attempt < ATTEMPTS) {
        continue;
      }
      if (read.java() == null || (epoch >= 0 && inspector.heapEpoch() == epoch)) {
        return read;
      }
      if (epoch < 0 || attempt == ATTEMPTS) {
        metCollection = true;
        return withoutObjects(read, read.java());
      }
    }
  }

  /**
   * Whether a thread seems to wait for its own lock. The owner is read after the stack, and the
   * thread may have acquired the lock in between.
   */
  private static boolean waitsForItself(DumpedThread thread) {
    LockWait.Owner owner = thread.lockWait() == null ? null : thread.lockWait().owner();
    return owner != null
        && thread.java() != null
        && owner.threadAddress() == thread.java().address();
  }

  private long awaitStableHeap() {
    long epoch = inspector.heapEpoch();
    for (; epoch < 0 && inspector.source().isLive() && pauses < MAX_PAUSES; pauses++) {
      LockSupport.parkNanos(PAUSE.toNanos());
      epoch = inspector.heapEpoch();
    }
    return epoch;
  }

  private DumpedThread readOnce(OsThread thread) {
    ThreadCopy copy = inspector.copy(thread);
    LockWait wait = inspector.lockWaitOf(copy);
    ThreadStack stack =
        copy.capture().succeeded() ? withoutWanted(inspector.walkWithMonitors(copy), wait) : null;
    Duration cpuTime = inspector.source().cpuTime(thread).orElse(null);
    return new DumpedThread(thread, copy.capture(), copy.java(), stack, wait, cpuTime);
  }

  /**
   * Removes the monitor that the thread is still trying to enter. A frame lists it before those
   * that it holds, unless the VM or native code enters it, as for a class loader's monitor.
   */
  static ThreadStack withoutWanted(ThreadStack stack, @Nullable LockWait wait) {
    int top = stack.firstJavaFrame();
    if (wait == null || wait.kind() != LockWait.Kind.ENTER || top < 0) {
      return stack;
    }
    List<StackFrame> frames = new ArrayList<>(stack.frames());
    List<LockObject> monitors = new ArrayList<>(frames.get(top).monitors());
    if (!monitors.remove(wait.lock())
        && !monitors.isEmpty()
        && mayBeSame(monitors.getFirst(), wait.lock())) {
      monitors.removeFirst();
    }
    frames.set(top, frames.get(top).withMonitors(monitors));
    return stack.withFrames(frames);
  }

  /**
   * Whether two readings may be of one object, which a concurrent collector can move between them.
   */
  private static boolean mayBeSame(LockObject one, LockObject other) {
    return !one.isAvailable() || !other.isAvailable() || one.type().equals(other.type());
  }

  /**
   * Drops what was read from the heap, where objects have moved. A monitor's owner is stored
   * outside the heap, and is kept.
   */
  private static DumpedThread withoutObjects(DumpedThread thread, JavaThread java) {
    ThreadStack stack = thread.stack();
    LockWait wait = thread.lockWait();
    return new DumpedThread(
        thread.os(),
        thread.capture(),
        withConfirmedName(java, thread.os()),
        stack == null
            ? null
            : stack.withFrames(stack.frames().stream().map(ThreadReader::withoutObjects).toList()),
        wait == null ? null : withoutObjects(wait),
        thread.cpuTime());
  }

  private static StackFrame withoutObjects(StackFrame frame) {
    return frame.withMonitors(Collections.nCopies(frame.monitors().size(), LockObject.UNAVAILABLE));
  }

  private static LockWait withoutObjects(LockWait wait) {
    LockWait.Owner owner = wait.kind() == LockWait.Kind.PARK ? null : wait.owner();
    return new LockWait(
        wait.kind(),
        LockObject.UNAVAILABLE,
        owner == null ? null : new LockWait.Owner(owner.threadAddress(), owner.id(), null));
  }

  /**
   * Keeps the name only if it starts with the kernel's name for the thread. The JVM gives the
   * kernel the start of each name, except that of the main thread.
   */
  private static JavaThread withConfirmedName(JavaThread java, OsThread os) {
    ThreadObject object = java.object();
    String name = object == null ? null : object.name();
    if (object == null || name == null || name.startsWith(os.kernelName()) || name.equals("main")) {
      return java;
    }
    return new JavaThread(
        java.address(),
        new ThreadObject(object.id(), null, object.daemon(), object.priority()),
        java.status(),
        java.delaysSafepoints(),
        java.mounted());
  }
}
