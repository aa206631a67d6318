package dev.jfathom.recorder.capture;

import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.walk.StackSnapshot;

/**
 * Takes what an engine captures, on one thread and in order of time. Ids are those of our own pid
 * namespace. News of code and threads may be repeated, and is missed if the kernel's ring overflows
 * or the thread that caused it is beyond the descriptor budget.
 */
public interface SampleSink {
  /** Every sample that arrives from now until the next call was taken before this one. */
  void batchStarted();

  /**
   * The arguments are reused after the call.
   *
   * @param snapshot all of its registers are unknown if the thread had no user state
   * @param kernelChain the sampled pc and then return addresses, innermost first
   * @param kernelDepth 0 for a sample taken in user code
   */
  void sample(StackSnapshot snapshot, long[] kernelChain, int kernelDepth);

  /** The process mapped executable memory. The path is empty if no known file backs it. */
  void codeMapped(int pid, Mapping code);

  /** The process replaced its program. {@link #threadNamed} follows with the new name. */
  void execed(int pid);

  /** The time is that of the renaming, or the first at which the name was seen. */
  void threadNamed(int pid, int tid, String comm, long timeNanos);

  /** A thread whose id is its pid is a new process. It starts with its parent's name. */
  void threadStarted(int pid, int tid, int parentTid);

  void threadExited(int pid, int tid);
}
