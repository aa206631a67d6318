package dev.jfathom.recorder.stop;

import static dev.jfathom.core.walk.StackSnapshot.MAX_STACK;

import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.SuspendHook;
import dev.jfathom.linux.process.Suspender;
import dev.jfathom.linux.process.Suspender.Outcome;
import dev.jfathom.recorder.capture.HeldSampleSink;
import org.jspecify.annotations.Nullable;

/** Holds a thread and copies it. Only the sampler's thread may take snapshots. */
final class Holder {
  private static final int FIRST_CAPACITY = 32 << 10;
  private static final int HEADROOM_DIVISOR = 4;
  private static final int FIRST_SAVED_CAPACITY = 32 << 10;

  /** Room that a snapshot does not need shrinks by this part: by half in some 180 snapshots. */
  private static final int SHRINK_DIVISOR = 256;

  /** HotSpot's largest -Xss. A control block further off than this is on another stack. */
  private static final long LARGEST_THREAD_STACK = 1 << 30;

  /** Nothing tells where a coroutine's or a signal handler's own stack ends. */
  private static final int FOREIGN_STACK = 256 << 10;

  private final Suspender suspender = new Suspender();
  private final HeldSampleSink sink;
  private final Runnable copy = this::copy;
  private @Nullable WatchedThread thread;
  private @Nullable HeldSample sample;
  private @Nullable SuspendHook hook;

  /** The room that the last copy lacked; 0 if it was whole. */
  private int wantedCapacity;

  private long copyNanos;

  Holder(HeldSampleSink sink) {
    this.sink = sink;
  }

  /** See {@link Suspender#leaveUnreaped}. */
  void leaveUnreaped(int pid) {
    suspender.leaveUnreaped(pid);
  }

  long longestNanos() {
    return suspender.longestSuspensionNanos();
  }

  /** How long the last snapshot took to copy. */
  long copyNanos() {
    return copyNanos;
  }

  /** Fills in a sample, unless the thread has blocked, exited or been refused to us. */
  boolean take(WatchedThread thread, HeldSample sample) {
    this.thread = thread;
    this.sample = sample;
    // Finding a new thread in the runtime's lists can take longer than the thread lives.
    hook = thread.innerId == 0 ? null : sink.hookOf(thread.process.pid());
    sample.snapshot.saved().reserve(Math.max(FIRST_SAVED_CAPACITY, thread.savedCapacity));
    // A second try finds the thread further on, so its deep phases must not keep needing one.
    wantedCapacity = Math.max(FIRST_CAPACITY, thread.stackCapacity);
    while (wantedCapacity > 0) {
      // A buffer grows only between holds, and then everything is copied anew.
      thread.stackCapacity = wantedCapacity;
      sample.snapshot.prepareStack(0, wantedCapacity);
      sample.snapshot.saved().clear();
      thread.locateStack();
      if (hook != null) {
        hook.beforeSuspend(thread.innerId);
      }
      if (!hold(thread)) {
        return false;
      }
    }
    int shrunk = thread.stackCapacity - thread.stackCapacity / SHRINK_DIVISOR;
    thread.stackCapacity = Math.max(shrunk, withHeadroom(sample.snapshot.stackLength()));
    thread.savedCapacity = Math.max(thread.savedCapacity, sample.snapshot.saved().size());
    return true;
  }

  private boolean hold(WatchedThread thread) {
    long start = System.nanoTime();
    Outcome outcome = suspender.suspend(thread.gauge, thread.isRunnable, copy);

    // A thread that has just exited is refused too.
    thread.noteRefusal(outcome == Outcome.REFUSED && thread.gauge.readRunnable(), start);
    return outcome == Outcome.SUSPENDED;
  }

  private void copy() {
    if (thread == null || sample == null) {
      throw new IllegalStateException("no thread is being taken");
    }
    long now = System.nanoTime();
    StackSnapshot snapshot = sample.snapshot;
    snapshot.identify(thread.process.pid(), thread.tid, now);
    suspender.copyRegisters(snapshot.registers());
    sample.inSystemCall = suspender.inSystemCall();
    wantedCapacity = copyStack(thread, snapshot);
    if (wantedCapacity == 0 && hook != null) {
      hook.whileSuspended(snapshot);
    }
    copyNanos = System.nanoTime() - now;
  }

  /**
   * Returns 0, or the capacity to try again with.
   *
   * <p>glibc and musl put a thread's control block just above its stack, which tells it from a
   * neighbour in the same mapping. The first thread's stack ends where nothing is mapped.
   */
  private int copyStack(WatchedThread thread, StackSnapshot snapshot) {
    long sp = snapshot.registers().sp();
    long toControlBlock = suspender.threadPointer() - sp;
    boolean endIsKnown = toControlBlock > 0 && toControlBlock <= LARGEST_THREAD_STACK;
    int capacity = snapshot.stackCapacity();
    if (endIsKnown && toControlBlock > FOREIGN_STACK) {
      // Too much to copy on trust: a coroutine's stack may lie this far below the thread's own.
      if (thread.stackFloor == 0) {
        thread.controlBlock = suspender.threadPointer();
        return withHeadroom(FOREIGN_STACK);
      }
      endIsKnown = sp >= thread.stackFloor;
    }
    int unknownLimit = thread.tid == thread.process.pid() ? MAX_STACK : FOREIGN_STACK;
    int limit = endIsKnown ? (int) Math.min(toControlBlock, MAX_STACK) : unknownLimit;
    if (endIsKnown && limit > capacity) {
      return withHeadroom(limit);
    }
    int room = Math.min(limit, capacity);
    int copied = thread.process.memory.read(sp, snapshot.prepareStack(sp, room), 0, room);
    snapshot.prepareStack(sp, copied);
    return copied == room && room < limit ? Math.min(limit, 4 * room) : 0;
  }

  private static int withHeadroom(int size) {
    return Math.min(size + size / HEADROOM_DIVISOR, MAX_STACK);
  }
}
