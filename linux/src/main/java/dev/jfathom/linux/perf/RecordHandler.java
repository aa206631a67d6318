package dev.jfathom.linux.perf;

import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.walk.StackSnapshot;

/** Takes decoded records. Snapshots and arrays are reused after the call. */
public interface RecordHandler {
  /** The kernel's call chain is innermost first. */
  void sample(StackSnapshot snapshot, long[] kernelChain, int kernelDepth);

  /** The path is empty for anonymous memory. */
  default void codeMapped(int pid, Mapping code) {}

  default void execed(int pid) {}

  default void threadNamed(int pid, int tid, String comm, long timeNanos) {}

  default void threadStarted(int pid, int tid, int parentTid) {}

  default void threadExited(int pid, int tid) {}
}
