package dev.jfathom.recorder.perf;

import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.recorder.capture.SampleSink;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.function.Consumer;

/** Keeps what an engine has captured until the real sink is ready for it. Not thread-safe. */
public final class Backlog implements SampleSink {
  private static final int MAX_CHUNKS = (48 << 20) / BacklogChunk.SIZE;

  /** Spare chunks that were not needed for this long are let go. */
  private static final long SPARE_NANOS = 30_000_000_000L;

  private final Deque<BacklogChunk> waiting = new ArrayDeque<>();
  private final Deque<BacklogChunk> spare = new ArrayDeque<>();
  private int chunksInUse;
  private int fewestSpare;
  private long trimmedNanos = System.nanoTime();

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** A full backlog still takes everything; it is for the caller to stop draining. */
  public boolean isFull() {
    return chunksInUse >= MAX_CHUNKS;
  }

  /** Gives away all that is waiting. Each chunk comes back through {@link #recycle}. */
  public void moveTo(Queue<BacklogChunk> batch) {
    while (!waiting.isEmpty()) {
      batch.add(waiting.remove());
    }
  }

  /** Chunks are dropped only rarely, since they would pile up in the old generation. */
  public void recycle(BacklogChunk emptied) {
    chunksInUse--;
    spare.push(emptied);
    if (System.nanoTime() - trimmedNanos > SPARE_NANOS) {
      trimmedNanos = System.nanoTime();
      for (int i = 0; i < fewestSpare; i++) {
        spare.removeLast();
      }
      fewestSpare = spare.size();
    }
  }

  @Override
  public void batchStarted() {}

  @Override
  public void sample(StackSnapshot snapshot, long[] kernelChain, int kernelDepth) {
    if (waiting.isEmpty() || !waiting.getLast().offer(snapshot, kernelChain, kernelDepth)) {
      addChunk().offer(snapshot, kernelChain, kernelDepth);
    }
  }

  @Override
  public void codeMapped(int pid, Mapping code) {
    add(sink -> sink.codeMapped(pid, code));
  }

  @Override
  public void execed(int pid) {
    add(sink -> sink.execed(pid));
  }

  @Override
  public void threadNamed(int pid, int tid, String comm, long timeNanos) {
    add(sink -> sink.threadNamed(pid, tid, comm, timeNanos));
  }

  @Override
  public void threadStarted(int pid, int tid, int parentTid) {
    add(sink -> sink.threadStarted(pid, tid, parentTid));
  }

  @Override
  public void threadExited(int pid, int tid) {
    add(sink -> sink.threadExited(pid, tid));
  }

  private void add(Consumer<SampleSink> news) {
    if (waiting.isEmpty() || !waiting.getLast().offer(news)) {
      addChunk().offer(news);
    }
  }

  private BacklogChunk addChunk() {
    chunksInUse++;
    waiting.add(spare.isEmpty() ? new BacklogChunk() : spare.pop());
    fewestSpare = Math.min(fewestSpare, spare.size());
    return waiting.getLast();
  }
}
