package dev.jfathom.recorder.collect;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.WalkedStack;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes the CPU samples, and the events of processes and threads, from the queue. It walks each
 * sample as it arrives, while the sampled code is still in the target.
 */
public final class CpuSamples implements SampleSink {
  private final Collector collector;
  private final Targets targets;
  private final ThreadTable threads;
  private final Stacks stacks;
  private final List<CpuListener> listeners = new ArrayList<>();
  private final WalkedSample walked = new WalkedSample();
  private final IntLongHashMap countsByProcess = new IntLongHashMap();

  /** Null if CPU samples are taken for the listeners alone. */
  private @Nullable SeriesWriter series;

  private long count;

  public CpuSamples(Collector collector) {
    this.collector = collector;
    targets = collector.targets();
    threads = collector.threads();
    stacks = collector.stacks();
  }

  /** Adds a series to the recording, which the samples go to. */
  public void recordAs(Event event) {
    series = collector.newSeries(event);
  }

  public void addListener(CpuListener listener) {
    listeners.add(listener);
  }

  /** How many samples have been recorded. */
  public long count() {
    return series == null ? 0 : count;
  }

  /** The samples of each pid, since the caller last cleared this map. */
  public IntLongHashMap countsByProcess() {
    return countsByProcess;
  }

  /** Adds placeholder samples for CPU time that got no real ones. */
  public void addUnsampled(int pid, String program, String cause, int samples) {
    if (series != null) {
      int slot = threads.slotOfUnknown(pid, program);
      addRow(series, series.sliceStartNanos(), slot, stacks.unsampled(cause), samples);
    }
  }

  @Override
  public void batchStarted() {
    targets.advanced();
  }

  @Override
  public void sample(Sample sample) {
    for (int i = 0; i < listeners.size(); i++) {
      if (listeners.get(i).replaces(sample)) {
        return;
      }
    }
    StackSnapshot snapshot = sample.snapshot();
    Target target = targets.get(snapshot.pid());
    WalkedStack walk = collector.walk(target, snapshot);
    if (!sample.isFromSuspension()) {
      threads.expectRenamings();
    }
    KeptThread thread = threads.at(target, snapshot);
    KeptStack stack =
        stacks.lend(
            stacks.intern(snapshot.tid(), walk, sample.kernelChain(), sample.kernelDepth()));
    int samples = (int) sample.weight();
    if (series != null && samples > 0) {
      int slot = walk.onVirtualThread() ? slotOfVirtual(target, snapshot) : threads.slotOf(thread);
      addRow(series, snapshot.timeNanos(), slot, stack, samples);
    }
    count += samples;
    countsByProcess.addTo(snapshot.pid(), samples);
    walked.set(sample, target, walk, thread, stack);
    for (int i = 0; i < listeners.size(); i++) {
      listeners.get(i).walked(walked);
    }
  }

  @Override
  public void codeMapped(int pid, Mapping code) {
    targets.codeMapped(pid, code);
  }

  @Override
  public void execed(int pid) {
    targets.drop(pid);
    threads.replaced(pid);
  }

  @Override
  public void threadNamed(int pid, int tid, String comm, long timeNanos) {
    listeners.forEach(listener -> listener.threadNamed(pid, tid, comm));
    threads.renamed(tid, comm, timeNanos);
  }

  @Override
  public void threadStarted(int pid, int tid, int parentTid) {
    listeners.forEach(listener -> listener.threadStarted(pid, tid));
    if (pid == tid) {
      targets.drop(pid);
    }
    threads.started(tid, parentTid);
  }

  @Override
  public void threadExited(int pid, int tid, long timeNanos) {
    listeners.forEach(listener -> listener.threadExited(pid, tid));
    threads.exited(tid);
    // The first thread usually goes first when a process exits, and others still have samples.
    if (pid == tid) {
      targets.exiting(pid);
    }
  }

  private int slotOfVirtual(Target target, StackSnapshot snapshot) {
    OpenRuntime runtime = target.runtime();
    return threads.slotOfVirtual(
        target,
        runtime == null ? Optional.empty() : runtime.instance().virtualThreadName(snapshot));
  }

  private static void addRow(
      SeriesWriter to, long timeNanos, int slot, KeptStack stack, int count) {
    to.addRow(timeNanos, slot, stack, count, count * to.event().interval(), ThreadState.RUNNING);
  }
}
