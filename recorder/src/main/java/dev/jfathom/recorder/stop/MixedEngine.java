package dev.jfathom.recorder.stop;

import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.recorder.capture.Engine;
import dev.jfathom.recorder.capture.HeldSampleSink;
import dev.jfathom.recorder.capture.SampleSink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Samples by perf, but holds those threads whose stacks perf cannot copy whole. */
public final class MixedEngine implements Engine {
  /** Until a drain brings the news of a thread, perf samples it. */
  private static final long PROMPT_NANOS = 1_000_000;

  private final Sampler sampler;
  private final Handover handover;
  private final Merger merger;
  private final Engine perf;

  /**
   * Holds no thread until perf has shown the need.
   *
   * @param launch whether the target is a command that is about to start; {@link #launched} follows
   * @param openPerf gives an engine of this period that writes to the given sink
   */
  public MixedEngine(
      boolean launch, Duration period, HeldSampleSink sink, Function<SampleSink, Engine> openPerf) {
    sampler = new Sampler(period.toNanos(), sink);
    handover = new Handover(sampler, launch);
    merger = new Merger(sink, sampler.queue, handover);
    perf = openPerf.apply(merger);
  }

  @Override
  public void coverLaunch(int parentTid) {
    perf.coverLaunch(parentTid);
  }

  @Override
  public void launched(int pid) {
    sampler.launched(pid);
  }

  @Override
  public String name() {
    return merger.heldSamples() == 0 ? perf.name() : perf.name() + " and stop";
  }

  @Override
  public long periodNanos() {
    return perf.periodNanos();
  }

  @Override
  public void start() {
    perf.start();
    handover.start();
  }

  @Override
  public void await(long nanos) {
    perf.await(handover.expectsNewThreads() ? Math.min(nanos, PROMPT_NANOS) : nanos);
  }

  @Override
  public void drain() {
    long now = System.nanoTime();
    perf.drain();
    merger.finishBatch();
    handover.review(now);
  }

  @Override
  public void stop() {
    perf.stop();
    sampler.stop();
  }

  @Override
  public long lost() {
    return perf.lost();
  }

  @Override
  public int[] descendants() {
    return perf.descendants();
  }

  @Override
  public boolean has(BlindSpot blindSpot) {
    return blindSpot == BlindSpot.BETWEEN_LOOKS ? merger.heldSamples() > 0 : perf.has(blindSpot);
  }

  @Override
  public List<Finding> findings() {
    List<Finding> findings = new ArrayList<>(perf.findings());
    if (merger.heldSamples() > 0) {
      findings.add(
          Finding.of(
              new Detail.SomeBySuspension(
                  merger.heldSamples(), merger.heldThreads(), sampler.longestSuspensionNanos())));
    }
    for (String obstacle : sampler.obstacles()) {
      findings.add(Finding.of(new Detail.ThreadsNotSuspended(obstacle)));
    }
    Throwable failure = sampler.failure();
    if (failure != null) {
      findings.add(Finding.of(new Detail.SuspensionFailed(failure.toString())));
    }
    return findings;
  }

  @Override
  public void close() {
    sampler.stop();
    perf.close();
  }
}
