package dev.jfathom.recorder.perf.limit;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.recorder.perf.Backlog;
import dev.jfathom.recorder.perf.BacklogChunk;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Carries hits and their weights from the gate's thread to the walker's. It is its own lock, which
 * the gate holds from adding a hit until it has weighed it.
 */
final class HitQueue {
  private static final long NO_WINDOW = Long.MIN_VALUE;

  /** The weights of hits, in their order, and a cursor on one of them. */
  private static final class Weights implements HitSink.Weight {
    final DoubleArrayList scales = new DoubleArrayList();
    final LongArrayList windowStarts = new LongArrayList();
    int index;
    long hitNanos;

    @Override
    public double scale() {
      return scales.get(index);
    }

    @Override
    public long timeNanos() {
      return windowStarts.get(index) == NO_WINDOW ? hitNanos : windowStarts.get(index);
    }

    void clear() {
      scales.clear();
      windowStarts.clear();
      index = 0;
    }
  }

  private final Backlog backlog = new Backlog();
  private Weights waiting = new Weights();
  private int unweighed;
  private long dropped;

  // The walker's own.
  private final Queue<BacklogChunk> batch = new ArrayDeque<>();
  private final StackSnapshot snapshot = new StackSnapshot();
  private Weights replayed = new Weights();

  /** Returns false if there is no room. */
  synchronized boolean add(StackSnapshot hit, long[] kernelChain, int kernelDepth) {
    if (backlog.isFull()) {
      dropped++;
      return false;
    }
    backlog.sample(hit, kernelChain, kernelDepth);
    unweighed++;
    return true;
  }

  /** Weighs the oldest hit that has no weight yet. A scale of 0 discards it. */
  synchronized void weighNext(double scale, long windowStart) {
    unweighed--;
    waiting.scales.add(scale);
    waiting.windowStarts.add(windowStart);
  }

  /** Weighs all hits that have no weight yet, as taken while the events were on throughout. */
  synchronized void weighRest(double scale) {
    while (unweighed > 0) {
      weighNext(scale, NO_WINDOW);
    }
  }

  synchronized long dropped() {
    return dropped;
  }

  void replay(HitSink sink) {
    synchronized (this) {
      // Only a failure of the gate's thread leaves any.
      weighRest(1);
      backlog.moveTo(batch);
      Weights emptied = replayed;
      replayed = waiting;
      waiting = emptied;
      waiting.clear();
    }
    if (!batch.isEmpty()) {
      sink.batchStarted();
    }
    while (!batch.isEmpty()) {
      BacklogChunk chunk = batch.remove();
      chunk.replaySamples((hit, chain, depth) -> pass(hit, chain, depth, sink), snapshot);
      synchronized (this) {
        backlog.recycle(chunk);
      }
    }
  }

  private void pass(StackSnapshot hit, long[] kernelChain, int kernelDepth, HitSink sink) {
    if (replayed.scale() > 0) {
      replayed.hitNanos = hit.timeNanos();
      sink.hit(hit, kernelChain, kernelDepth, replayed);
    }
    replayed.index++;
  }
}
