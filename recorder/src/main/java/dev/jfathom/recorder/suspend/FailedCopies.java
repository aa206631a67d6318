package dev.jfathom.recorder.suspend;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;

/**
 * Finds the threads of which BPF keeps copying too little, as when their stacks are swapped out.
 * Single failures have causes that pass, or that suspension would not help with: the ring was being
 * enlarged, or a virtual thread's frames were being moved.
 */
final class FailedCopies {
  static final int SAMPLES = 16;
  static final long NANOS = 500_000_000;

  /** The failures of one thread since its last whole copy. */
  private static final class Run {
    long startNanos;
    int samples;
  }

  private final IntObjectHashMap<Run> runs = new IntObjectHashMap<>();

  /** Takes the result of a walk, and returns whether the thread's failures persist. */
  boolean persist(StackSnapshot snapshot, StopReason reason) {
    Run run = runs.get(snapshot.tid());
    if (reason != StopReason.COPY_EXHAUSTED && reason != StopReason.FRAMES_IN_HEAP) {
      if (run != null) {
        run.samples = 0;
      }
      return false;
    }
    if (run == null) {
      run = new Run();
      runs.put(snapshot.tid(), run);
    }
    if (run.samples++ == 0) {
      run.startNanos = snapshot.timeNanos();
    }
    return run.samples >= SAMPLES && snapshot.timeNanos() - run.startNanos >= NANOS;
  }

  void forget(int tid) {
    runs.remove(tid);
  }
}
