package dev.jfathom.recorder.suspend;

import static dev.jfathom.core.walk.StackSnapshot.MAX_STACK;
import static java.util.Objects.requireNonNull;

import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.walk.SuspendHook;
import dev.jfathom.linux.process.Suspender;
import dev.jfathom.process.inspect.ThreadCopier;
import dev.jfathom.recorder.source.SuspendHooks;
import org.jspecify.annotations.Nullable;

/** Suspends a thread and copies its registers and stack. Only the sampler's thread may use it. */
final class Snapshotter {
  /** HotSpot's largest -Xss. A control block further off than this is on another stack. */
  private static final long LARGEST_THREAD_STACK = 1 << 30;

  /** How much is copied of a coroutine's or a signal handler's stack, whose end is not known. */
  private static final int FOREIGN_STACK = 256 << 10;

  private final Suspender suspender = new Suspender();
  private final Sample sample = new Sample();
  private final ThreadCopier copier = new ThreadCopier(sample.snapshot(), FOREIGN_STACK);
  private final Runnable copy = this::copy;
  private final SuspendHooks hooks;

  private @Nullable WatchedThread thread;
  private @Nullable SuspendHook hook;

  /** The room that the last copy lacked; 0 if it was whole. */
  private int wantedCapacity;

  private long copyNanos;

  Snapshotter(SuspendHooks hooks) {
    this.hooks = hooks;
    sample.setFromSuspension(true);
  }

  /**
   * Names a launched command whose exit status a suspension must not consume; see {@link
   * Suspender#leaveUnreaped}.
   */
  void leaveUnreaped(int pid) {
    suspender.leaveUnreaped(pid);
  }

  long longestSuspensionNanos() {
    return suspender.longestSuspensionNanos();
  }

  /** How long the last snapshot took to copy. */
  long copyNanos() {
    return copyNanos;
  }

  /**
   * Returns a sample that is valid until the next call. It has one unknown kernel frame if the
   * thread was in a system call. Null if the thread has blocked or exited, or may not be traced.
   */
  @Nullable Sample take(WatchedThread thread) {
    this.thread = thread;
    // Finding a new thread in the runtime's lists can take longer than the thread lives.
    hook = thread.innerId == 0 ? null : hooks.of(thread.pid);
    copier.prepare(thread.process.memory, null, 0);
    sample.snapshot().identify(thread.pid, thread.tid, 0);
    wantedCapacity = 0;
    do {
      // The buffer grows only between suspensions, and then everything is copied anew.
      sample.snapshot().prepareStack(0, wantedCapacity);
      thread.locateStack();
      if (hook != null) {
        hook.beforeSuspend(thread.innerId);
      }
      if (!suspend(thread)) {
        return null;
      }
    } while (wantedCapacity > 0);
    return sample;
  }

  private boolean suspend(WatchedThread thread) {
    long start = System.nanoTime();
    Suspender.Outcome outcome = suspender.suspend(thread.task, thread.isRunnable, copy);
    // A thread that has just exited is refused too.
    thread.noteRefusal(outcome == Suspender.Outcome.REFUSED && thread.task.readRunnable(), start);
    return outcome == Suspender.Outcome.SUSPENDED;
  }

  private void copy() {
    long start = System.nanoTime();
    suspender.copyRegisters(sample.snapshot().registers());
    sample.prepareKernelChain(suspender.inSystemCall() ? 1 : 0);
    wantedCapacity = copyStack(requireNonNull(thread));
    if (wantedCapacity == 0 && hook != null) {
      hook.whileSuspended(sample.snapshot());
    }
    copyNanos = System.nanoTime() - start;
  }

  /**
   * Returns 0, or the capacity to try again with.
   *
   * <p>glibc and musl put a thread's control block just above its stack, which separates that stack
   * from the next in the same mapping. The first thread's stack ends where nothing is mapped.
   */
  private int copyStack(WatchedThread thread) {
    long sp = sample.snapshot().registers().sp();
    long controlBlock = suspender.threadPointer();
    boolean endIsKnown = controlBlock > sp && controlBlock - sp <= LARGEST_THREAD_STACK;
    if (endIsKnown && controlBlock - sp > FOREIGN_STACK) {
      // A coroutine's stack may lie this far below the thread's own, so the mappings must confirm.
      if (thread.stackFloor == 0) {
        thread.controlBlock = controlBlock;
        return FOREIGN_STACK;
      }
      endIsKnown = sp >= thread.stackFloor;
    }
    return copier.tryCopy(
        endIsKnown ? controlBlock : 0, thread.tid == thread.pid ? MAX_STACK : FOREIGN_STACK);
  }
}
