package dev.jfathom.recorder.stop;

import com.carrotsearch.hppc.IntHashSet;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.recorder.capture.HeldSampleSink;
import dev.jfathom.recorder.capture.SampleSink;
import java.util.ArrayDeque;
import java.util.Queue;

/** Puts held samples among perf's, in place of those that perf took of the same threads. */
final class Merger implements SampleSink {
  /** A stack this long may not fit in a perf record, beside the registers and kernel frames. */
  private static final int BEYOND_PERF = EventSource.RECORD_SIZE - 2048;

  private final HeldSampleSink sink;
  private final HeldQueue queue;
  private final Handover handover;
  private final Queue<HeldSample> batch = new ArrayDeque<>();
  private final IntHashSet heldThreads = new IntHashSet();
  private int exitedHeldThreads;
  private long heldSamples;
  private boolean batchIsOpen;

  Merger(HeldSampleSink sink, HeldQueue queue, Handover handover) {
    this.sink = sink;
    this.queue = queue;
    this.handover = handover;
  }

  long heldSamples() {
    return heldSamples;
  }

  int heldThreads() {
    return heldThreads.size() + exitedHeldThreads;
  }

  /** Hands over the held samples that are left after perf's batch, or that came without one. */
  void finishBatch() {
    if (!batchIsOpen) {
      queue.moveTo(batch);
      if (!batch.isEmpty()) {
        sink.batchStarted();
      }
    }
    batchIsOpen = false;
    deliverHeldUntil(Long.MAX_VALUE);
  }

  @Override
  public void batchStarted() {
    batchIsOpen = true;
    queue.moveTo(batch);
    sink.batchStarted();
  }

  @Override
  public void sample(StackSnapshot snapshot, long[] kernelChain, int kernelDepth) {
    deliverHeldUntil(snapshot.timeNanos());
    if (!handover.takesOver(snapshot)) {
      sink.sample(snapshot, kernelChain, kernelDepth);
      if (sink.lastNeededHolding()) {
        handover.needed(snapshot);
        if (sink.lastEndedInLargeFrame()) {
          handover.neededByKind(snapshot);
        }
      }
    }
  }

  @Override
  public void codeMapped(int pid, Mapping code) {
    sink.codeMapped(pid, code);
  }

  @Override
  public void execed(int pid) {
    sink.execed(pid);
  }

  @Override
  public void threadNamed(int pid, int tid, String comm, long timeNanos) {
    handover.named(pid, tid, comm);
    sink.threadNamed(pid, tid, comm, timeNanos);
  }

  @Override
  public void threadStarted(int pid, int tid, int parentTid) {
    handover.named(pid, tid, ThreadKinds.UNNAMED);
    sink.threadStarted(pid, tid, parentTid);
  }

  @Override
  public void threadExited(int pid, int tid) {
    for (HeldSample sample : batch) {
      if (sample.snapshot.tid() == tid) {
        // News has no time, but the thread's samples all came before its exit.
        deliverHeldUntil(Long.MAX_VALUE);
        break;
      }
    }
    exitedHeldThreads += heldThreads.remove(tid) ? 1 : 0;
    handover.exited(pid, tid);
    sink.threadExited(pid, tid);
  }

  private void deliverHeldUntil(long timeNanos) {
    while (!batch.isEmpty() && batch.element().snapshot.timeNanos() <= timeNanos) {
      HeldSample sample = batch.remove();
      StackSnapshot snapshot = sample.snapshot;
      sink.heldSample(snapshot, sample.count, sample.inSystemCall);
      if (sink.lastNeededHolding() || snapshot.stackLength() > BEYOND_PERF) {
        handover.needed(snapshot);
      }
      if (sample.count > 0) {
        handover.sampled(snapshot.tid(), sample.count);
        heldSamples += sample.count;
        heldThreads.add(snapshot.tid());
      }
      queue.recycle(sample);
    }
  }
}
