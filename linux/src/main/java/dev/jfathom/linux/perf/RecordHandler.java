package dev.jfathom.linux.perf;

import dev.jfathom.core.walk.StackSnapshot;

/** Takes decoded records. Snapshots and arrays are reused after the call. */
public interface RecordHandler {
  /** The kernel's call chain is innermost first. */
  void sample(StackSnapshot snapshot, long[] kernelChain, int kernelDepth);

  /** The path is empty for anonymous memory. */
  void codeMapped(int pid, String path);

  void execed(int pid);

  void threadNamed(int pid, int tid, String comm);

  void threadStarted(int pid, int tid, int parentTid);

  void threadExited(int pid, int tid);
}
