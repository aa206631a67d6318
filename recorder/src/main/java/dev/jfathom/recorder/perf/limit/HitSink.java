package dev.jfathom.recorder.perf.limit;

import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.recorder.capture.SampleSink;

/** Takes the samples of {@link LimitedEvents}. */
public interface HitSink {
  /** Every hit that arrives from now until the next call came before this one. */
  void batchStarted();

  /**
   * As {@link SampleSink#sample}.
   *
   * @param scale how many hits it stands for; above 1 where the rate was limited
   */
  void hit(StackSnapshot snapshot, long[] kernelChain, int kernelDepth, double scale);
}
