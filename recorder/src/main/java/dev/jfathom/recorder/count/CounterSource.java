package dev.jfathom.recorder.count;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.linux.bpf.StackCopier;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.Trigger;
import dev.jfathom.process.find.Rights;
import dev.jfathom.recorder.collect.Collector;
import dev.jfathom.recorder.collect.SeriesWriter;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.perf.limit.HitObserver;
import dev.jfathom.recorder.perf.limit.LimitedEvents;
import dev.jfathom.recorder.source.SampleQueue;
import dev.jfathom.recorder.source.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Samples one of perf's events. The kernel does the counting. */
final class CounterSource implements Source, SampleSink {
  private final Collector collector;
  private final SeriesWriter writer;
  private final Trigger trigger;
  private final boolean inKernel;
  private final LimitedEvents events;
  private int pid;
  private long samples;

  CounterSource(
      Counter counter,
      Collector collector,
      SeriesWriter writer,
      SampleQueue queue,
      Budget budget,
      @Nullable StackCopier copier) {
    this.collector = collector;
    this.writer = writer;
    inKernel = counter.check();
    trigger = counter.trigger(writer.event().interval());
    events =
        new LimitedEvents(
            writer.event().name(), budget, copier, queue.newLane(this), 0, HitObserver.NONE);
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
      throw Source.cannotRecord(writer.event(), obstacle);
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
  public void afterDrain(int[] descendants) {
    events.checkFailure();
  }

  @Override
  public void batchStarted() {
    collector.targets().advanced();
  }

  @Override
  public void sample(Sample hit) {
    if (hit.weight() > 0) {
      samples++;
      writer.addWeighted(
          hit.recordedNanos(),
          collector.threadThen(hit.snapshot()),
          collector.walk(hit),
          Math.round(hit.weight() * trigger.period()));
    }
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
          new Finding(new Detail.KernelNotCounted(Rights.KERNEL_FIX), writer.event().name()));
    }
    return findings;
  }

  @Override
  public void close() {
    events.close();
  }
}
