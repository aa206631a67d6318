package dev.jfathom.recorder.wait;

import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.recorder.collect.KeptStack;

/** What a poll has found a thread doing. */
sealed interface Doing {
  record Waiting(KeptStack stack, ThreadState state) implements Doing {}

  /**
   * Runnable with a known stack. If {@code computes} is false, it was woken and waits for a CPU.
   */
  record Runs(KeptStack stack, boolean computes) implements Doing {}

  enum Other implements Doing {
    /** Runnable at a place that its next CPU sample will show. */
    RUNNING,
    /** A wait that the event leaves out, or the thread's exit. */
    NOTHING_THAT_COUNTS
  }
}
