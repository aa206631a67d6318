package dev.jfathom.recorder.perf.limit;

import com.carrotsearch.hppc.DoubleArrayList;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.recorder.perf.Backlog;
import dev.jfathom.recorder.perf.BacklogChunk;
import java.util.ArrayDeque;
import java.util.Queue;

/** Carries hits and their scales from the gate's thread to the walker's. It is its own lock. */
final class HitQueue {
  private final Backlog backlog = new Backlog();
  private final DoubleArrayList scales = new DoubleArrayList();
  private int unweighed;
  private long dropped;

  // The walker's own.
  private final Queue<BacklogChunk> batch = new ArrayDeque<>();
  private final DoubleArrayList batchScales = new DoubleArrayList();
  private final StackSnapshot snapshot = new StackSnapshot();
  private int replayed;

  /** Hold the lock from here until {@link #weigh}. */
  synchronized void add(StackSnapshot hit, long[] kernelChain, int kernelDepth) {
    if (backlog.isFull()) {
      dropped++;
    } else {
      backlog.sample(hit, kernelChain, kernelDepth);
      unweighed++;
    }
  }

  /** Says how many hits those added since the last call stand for together. */
  synchronized void weigh(double total) {
    for (int i = 0; i < unweighed; i++) {
      scales.add(total / unweighed);
    }
    unweighed = 0;
  }

  synchronized long dropped() {
    return dropped;
  }

  void replay(HitSink sink) {
    synchronized (this) {
      backlog.moveTo(batch);
      batchScales.clear();
      batchScales.add(scales.buffer, 0, scales.size());
      scales.clear();
    }
    replayed = 0;
    if (!batch.isEmpty()) {
      sink.batchStarted();
    }
    while (!batch.isEmpty()) {
      BacklogChunk chunk = batch.remove();
      chunk.replaySamples(
          (hit, chain, depth) -> sink.hit(hit, chain, depth, batchScales.get(replayed++)),
          snapshot);
      synchronized (this) {
        backlog.recycle(chunk);
      }
    }
  }
}
