package dev.jfathom.recorder.count;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.Trigger;
import dev.jfathom.process.find.Rights;
import dev.jfathom.recorder.capture.Probe;
import dev.jfathom.recorder.collect.SeriesWriter;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.perf.limit.HitSink;
import dev.jfathom.recorder.perf.limit.LimitedEvents;
import java.util.List;

/** Samples one of perf's events. The kernel does the counting. */
final class CounterProbe implements Probe, HitSink {
  private final SeriesWriter writer;
  private final Trigger trigger;
  private final boolean inKernel;
  private final LimitedEvents events;
  private int pid;
  private long samples;

  CounterProbe(Counter counter, SeriesWriter writer, Budget budget) {
    this.writer = writer;
    inKernel = counter.check();
    trigger = counter.trigger(writer.event().interval());
    events = new LimitedEvents(writer.event().name(), budget);
  }

  @Override
  public void attach(int pid) {
    try {
      events.cover(pid, trigger);
    } catch (PerfException refusal) {
      throw Obstacles.explain(trigger.type(), refusal);
    }
  }

  @Override
  public void coverLaunch(int parentTid) {
    try {
      events.coverLaunch(parentTid, trigger);
    } catch (PerfException refusal) {
      SetupException obstacle = Obstacles.explain(trigger.type(), refusal);
      throw Probe.cannotRecord(writer.event(), obstacle);
    }
  }

  @Override
  public void prepare(int pid) {
    this.pid = pid;
  }

  @Override
  public void start(long startNanos) {
    events.start(pid);
  }

  @Override
  public void drain(int[] descendants) {
    events.drain(this);
  }

  @Override
  public void batchStarted() {
    writer.batchStarted();
  }

  @Override
  public void hit(StackSnapshot snapshot, long[] kernelChain, int kernelDepth, Weight weight) {
    samples++;
    writer.addWeighted(
        weight.timeNanos(),
        writer.threadOf(snapshot),
        writer.walk(snapshot, kernelChain, kernelDepth),
        Math.round(weight.scale() * trigger.period()));
  }

  @Override
  public void stop() {
    events.stop();
  }

  @Override
  public long samples() {
    return samples;
  }

  @Override
  public long lost() {
    return events.lost();
  }

  @Override
  public List<Finding> findings() {
    List<Finding> findings = events.findings();
    if (!inKernel) {
      findings.add(
          new Finding(new Detail.KernelNotCounted(Rights.KERNEL_CURE), writer.event().name()));
    }
    return findings;
  }

  @Override
  public void close() {
    events.close();
  }
}
