package dev.jfathom.core.walk;

/**
 * Says how to save what a runtime keeps outside a thread's stack, without suspending the thread.
 * The script is translated into a program that the kernel runs at the instant of each sample. It
 * must save the same records as the runtime's {@link SuspendHook}.
 */
public interface SaveScript {
  /** False until the runtime has set up what the script refers to. */
  boolean isReady();

  /** For a script that is ready: whether the runtime may already have something to save. */
  boolean isNeeded();

  /** Adds the steps. They may have any of the process's addresses as constants. */
  void write(SaveCode code);
}
