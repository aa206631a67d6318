package dev.jfathom.recorder.collect;

import dev.jfathom.core.capture.Sample;

/** Follows the CPU samples and thread events as {@link CpuSamples} takes them from the queue. */
public interface CpuListener {
  /** Whether another source samples this thread instead. If so, the sample is dropped unwalked. */
  default boolean replaces(Sample sample) {
    return false;
  }

  /** Takes a sample after its walk. The argument is reused after the call. */
  void walked(WalkedSample walked);

  default void threadStarted(int pid, int tid) {}

  default void threadNamed(int pid, int tid, String name) {}

  void threadExited(int pid, int tid);
}
