package dev.jfathom.core.walk;

/**
 * Saves what a runtime keeps outside a thread's stack, while an engine holds the thread. It is
 * called on one thread, which need not be the walker's, and so shares nothing with an unwinder.
 */
public interface SuspendHook {
  /** Does what is slow or allocates. The id is the one in the target's own pid namespace. */
  void beforeSuspend(int threadId);

  /** Adds to {@link StackSnapshot#saved()}. Makes a few reads, and allocates nothing. */
  void whileSuspended(StackSnapshot snapshot);
}
