package dev.jfathom.linux.process;

import dev.jfathom.linux.sys.CFunction;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.lang.ref.Reference;
import java.util.concurrent.CompletableFuture;

/**
 * Lets a thread have its own stack copied. It cannot do that itself, as the frames that it would
 * describe are gone when the describing call returns.
 */
public final class CallingThread {
  private static final CFunction LOCK = new CFunction("pthread_mutex_lock");
  private static final CFunction UNLOCK = new CFunction("pthread_mutex_unlock");
  private static final CFunction WAIT = new CFunction("pthread_cond_wait");
  private static final CFunction SIGNAL = new CFunction("pthread_cond_signal");

  /** Room for a mutex or a condition. Zeros initialise both, in glibc and in musl. */
  private static final int OBJECT_SIZE = 64;

  private CallingThread() {}

  /**
   * The kernel's thread id. For a virtual thread it is the carrier's, which can change at any time.
   */
  public static int id() {
    return (int) Syscall.GETTID.call();
  }

  /** The address of the C function in which the caller waits during {@link #blockDuring}. */
  public static long waitFunction() {
    return WAIT.address();
  }

  /**
   * Runs an action on another thread, while this one is inside one call of C code. A virtual thread
   * cannot leave its carrier there. Interrupts have no effect.
   */
  public static void blockDuring(Runnable action) {
    NativeBuffer objects = NativeBuffer.allocate(2 * OBJECT_SIZE);
    long mutex = objects.address();
    long condition = mutex + OBJECT_SIZE;
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    // The helper gets the mutex only once the caller is in the wait, which cannot return until the
    // helper unlocks it.
    Runnable helper =
        () -> {
          LOCK.call(mutex, 0);
          try {
            action.run();
            done.complete(true);
          } catch (RuntimeException | Error failure) {
            done.completeExceptionally(failure);
          } finally {
            SIGNAL.call(condition, 0);
            UNLOCK.call(mutex, 0);
            Reference.reachabilityFence(objects);
          }
        };
    LOCK.call(mutex, 0);
    try {
      Thread.ofPlatform().name("jfathom-copy").daemon().start(helper);
      while (!done.isDone()) {
        WAIT.call(condition, mutex);
      }
    } finally {
      UNLOCK.call(mutex, 0);
      Reference.reachabilityFence(objects);
    }
    done.join();
  }
}
