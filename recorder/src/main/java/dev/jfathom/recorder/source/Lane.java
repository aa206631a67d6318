package dev.jfathom.recorder.source;

import com.carrotsearch.hppc.IntArrayDeque;
import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.core.memory.Mapping;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * One source's part of the {@link SampleQueue}. The source adds records in order of time, from any
 * thread. A source that synchronizes on its lane keeps the consumer out meanwhile.
 */
public final class Lane implements SampleSink {
  /**
   * At a high rate, the samples of a few seconds queue up while the first walks fill the caches.
   * The limit is lower where our heap is small, as in a small container.
   */
  static final long MAX_BYTES =
      Math.clamp(Runtime.getRuntime().maxMemory() / 8, 48 << 20, 128 << 20);

  private static final long FILLING_BYTES = 2 << 20;

  /** Spare chunks that were not needed for this long are freed. */
  private static final long SPARE_NANOS = 5_000_000_000L;

  private final SampleSink sink;
  private final Deque<Chunk> written = new ArrayDeque<>();
  private final Deque<Chunk> spare = new ArrayDeque<>();
  private boolean isBatchClosed;
  private boolean hasEvents;
  private long bytesInUse;
  private long spareBytes;
  private int fewestSpare;
  private long trimmedNanos = System.nanoTime();

  /**
   * The time of the last sample. An event that has no time of its own is delivered right after that
   * sample.
   */
  private long lastSampleNanos = Long.MIN_VALUE;

  // The samples that wait for their weights, oldest first.
  private final Queue<Chunk> unweighedChunks = new ArrayDeque<>();
  private final IntArrayDeque unweighedRecords = new IntArrayDeque();

  /** The chunks that are being drained. Only the thread that drains uses this. */
  private final Queue<Chunk> batch = new ArrayDeque<>();

  Lane(SampleSink sink) {
    this.sink = sink;
  }

  public synchronized boolean isEmpty() {
    return written.isEmpty();
  }

  /** Whether it holds so much that a drain should come early. */
  public synchronized boolean isFilling() {
    return !written.isEmpty() && bytesInUse >= FILLING_BYTES;
  }

  public synchronized Backlog backlog() {
    if (written.isEmpty()) {
      return Backlog.NOTHING;
    }
    return hasEvents || isFilling() ? Backlog.URGENT : Backlog.SAMPLES;
  }

  /**
   * Whether the lane has reached its limit. It still accepts everything, so the source must check
   * this and stop adding samples.
   */
  public synchronized boolean isFull() {
    return bytesInUse >= MAX_BYTES;
  }

  @Override
  public synchronized void sample(Sample sample) {
    write(sample);
  }

  /** Adds a sample whose weight is set later. The caller synchronizes on this lane until then. */
  public synchronized void addUnweighed(Sample sample) {
    unweighedRecords.addLast(write(sample));
    unweighedChunks.add(written.getLast());
  }

  /** Does {@link Sample#weigh} for the oldest sample that has no weight yet. */
  public synchronized void weighNext(double weight, long recordedNanos) {
    unweighedChunks.element().setRecordedNanos(unweighedRecords.getFirst(), recordedNanos);
    unweighedChunks.remove().setWeight(unweighedRecords.removeFirst(), weight);
  }

  /** Gives this weight to all samples that have none yet. */
  public synchronized void weighRemaining(double weight) {
    while (!unweighedChunks.isEmpty()) {
      unweighedChunks.remove().setWeight(unweighedRecords.removeFirst(), weight);
    }
  }

  /** Keeps what is added from now on out of the next drain. Only the draining thread calls it. */
  public synchronized void closeBatch() {
    isBatchClosed = false;
    takeBatch();
    isBatchClosed = true;
  }

  @Override
  public synchronized void codeMapped(int pid, Mapping code) {
    write(lastSampleNanos, to -> to.codeMapped(pid, code));
  }

  @Override
  public synchronized void execed(int pid) {
    write(lastSampleNanos, to -> to.execed(pid));
  }

  @Override
  public synchronized void threadNamed(int pid, int tid, String comm, long timeNanos) {
    write(lastSampleNanos, to -> to.threadNamed(pid, tid, comm, timeNanos));
  }

  @Override
  public synchronized void threadStarted(int pid, int tid, int parentTid) {
    write(lastSampleNanos, to -> to.threadStarted(pid, tid, parentTid));
  }

  @Override
  public synchronized void threadExited(int pid, int tid, long timeNanos) {
    write(timeNanos, to -> to.threadExited(pid, tid, timeNanos));
  }

  /** Moves what has been added so far to the consumer's batch. */
  synchronized void takeBatch() {
    if (isBatchClosed) {
      isBatchClosed = false;
      return;
    }
    // Samples lack a weight here only if the source's thread has failed.
    weighRemaining(1);
    hasEvents = false;
    while (!written.isEmpty()) {
      written.element().flip();
      batch.add(written.remove());
    }
  }

  void startBatch() {
    if (hasNext()) {
      sink.batchStarted();
    }
  }

  boolean hasNext() {
    while (!batch.isEmpty() && batch.element().remaining() == 0) {
      recycle(batch.remove());
    }
    return !batch.isEmpty();
  }

  long nextTimeNanos() {
    return batch.element().nextTimeNanos();
  }

  void deliverNext(Sample scratch) {
    batch.element().deliverNext(sink, scratch);
  }

  private int write(Sample sample) {
    lastSampleNanos = sample.snapshot().timeNanos();
    return chunkWith(Chunk.roomFor(sample)).write(sample);
  }

  private void write(long timeNanos, Consumer<SampleSink> event) {
    hasEvents = true;
    chunkWith(Chunk.EVENT_SIZE).write(timeNanos, event);
  }

  private Chunk chunkWith(int room) {
    if (written.isEmpty() || written.getLast().remaining() < room) {
      Chunk chunk = spare.poll();
      spareBytes -= chunk == null ? 0 : chunk.size();
      if (chunk == null || chunk.size() < room) {
        // Half as much again leaves room for later stacks that share most of their blocks.
        chunk = new Chunk(Math.max(Chunk.USUAL_SIZE, room + room / 2));
      }
      fewestSpare = Math.min(fewestSpare, spare.size());
      bytesInUse += chunk.size();
      written.add(chunk);
    }
    return written.getLast();
  }

  /**
   * Keeps an emptied chunk for reuse. Chunks are freed only rarely, since they would pile up in the
   * old generation.
   */
  private synchronized void recycle(Chunk emptied) {
    emptied.clear();
    bytesInUse -= emptied.size();
    if (spareBytes < MAX_BYTES) {
      spareBytes += emptied.size();
      spare.push(emptied);
    }
    if (System.nanoTime() - trimmedNanos > SPARE_NANOS) {
      trimmedNanos = System.nanoTime();
      for (int i = 0; i < fewestSpare; i++) {
        spareBytes -= spare.removeLast().size();
      }
      fewestSpare = spare.size();
    }
  }
}
