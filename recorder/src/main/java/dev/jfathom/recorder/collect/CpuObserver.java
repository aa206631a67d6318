package dev.jfathom.recorder.collect;

/** Is told of what the engine has brought. */
public interface CpuObserver {
  /** The stack is valid during the call alone. The thread is the carrier of a virtual one. */
  void cpuSample(int pid, int tid, long timeNanos, KeptThread thread, KeptStack stack);

  void threadExited(int pid, int tid);
}
