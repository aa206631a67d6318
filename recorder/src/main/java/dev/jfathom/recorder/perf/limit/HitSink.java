package dev.jfathom.recorder.perf.limit;

import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.recorder.capture.SampleSink;

/** Takes the samples of {@link LimitedEvents}. */
public interface HitSink {
  /** What a hit stands for. It is valid during the call that it is passed to. */
  interface Weight {
    /** How many hits it stands for; above 1 where the rate was limited. */
    double scale();

    /**
     * The time to record. Hits of one window all get its start, which tells readers of the profile
     * that they were sampled together.
     */
    long timeNanos();
  }

  /** Every hit that arrives from now until the next call came before this one. */
  void batchStarted();

  /** As {@link SampleSink#sample}. */
  void hit(StackSnapshot snapshot, long[] kernelChain, int kernelDepth, Weight weight);
}
