package dev.jfathom.recorder.collect;

/** Is told of what the engine has brought. */
public interface CpuObserver {
  /** The stack is valid during the call alone. */
  void cpuSample(int pid, int tid, long timeNanos, KeptStack stack);

  /** The thread still has its name during this call. */
  void threadExited(int pid, int tid);
}
