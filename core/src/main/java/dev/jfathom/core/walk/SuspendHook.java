package dev.jfathom.core.walk;

/**
 * Saves what a runtime keeps outside a thread's stack, while an engine has the thread suspended. It
 * is called on one thread, which need not be the walker's, so it must share no state with an
 * unwinder.
 */
public interface SuspendHook {
  /** Does any slow or allocating work in advance. The id is in the target's own pid namespace. */
  void beforeSuspend(int threadId);

  /** Adds to {@link StackSnapshot#saved()}. Makes a few reads, and allocates nothing. */
  void whileSuspended(StackSnapshot snapshot);
}
