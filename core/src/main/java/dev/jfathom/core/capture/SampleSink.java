package dev.jfathom.core.capture;

import dev.jfathom.core.memory.Mapping;

/**
 * Receives samples and events, in order of time. Ids are those of our own pid namespace. An event
 * can be delivered more than once. It is lost if a ring buffer overflows, or if there was no file
 * descriptor left for its thread; {@link Mapping#UNKNOWN} is then reported.
 */
public interface SampleSink {
  /** Every sample that arrives before the next call of this method was taken before this call. */
  default void batchStarted() {}

  /** Takes a sample. The argument is reused after the call. */
  void sample(Sample sample);

  /** The process mapped executable memory. The path is empty if no known file backs it. */
  default void codeMapped(int pid, Mapping code) {}

  /** The process replaced its program. {@link #threadNamed} follows with the new name. */
  default void execed(int pid) {}

  /** The time is that of the renaming, or the first at which the name was seen. */
  default void threadNamed(int pid, int tid, String comm, long timeNanos) {}

  /** A thread whose id is its pid is a new process. It starts with its parent's name. */
  default void threadStarted(int pid, int tid, int parentTid) {}

  default void threadExited(int pid, int tid, long timeNanos) {}
}
