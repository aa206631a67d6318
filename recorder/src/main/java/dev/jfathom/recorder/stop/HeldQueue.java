package dev.jfathom.recorder.stop;

import com.carrotsearch.hppc.LongArrayList;
import dev.jfathom.recorder.capture.SampleSink;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Carries held samples from the sampler's thread to the sink's, in bounded memory. */
final class HeldQueue {
  /** With this much waiting no thread is held. Its CPU time goes to its later samples. */
  private static final long MAX_WAITING_BYTES = 24 << 20;

  /** The buffers that any sample has, and so the least that one is charged. */
  private static final long SMALL_SAMPLE = 64 << 10;

  /** Large buffers may be mostly empty. With this much in them, only small samples are taken. */
  private static final long MAX_WAITING_CAPACITY = 2 * MAX_WAITING_BYTES;

  /** Enough for a sink that keeps up, so that then nothing is allocated. */
  private static final long MAX_SPARE_BYTES = 16 << 20;

  private final Queue<HeldSample> waiting = new ArrayDeque<>();
  private final Deque<HeldSample> spare = new ArrayDeque<>();

  /** Each has a pid above a thread id. */
  private final LongArrayList exits = new LongArrayList();

  private long waitingBytes;
  private long waitingCapacity;
  private long spareBytes;

  /**
   * A sample to fill, and then to add or give back; null while the sink is too far behind.
   *
   * @param room what its buffers are expected to need
   */
  synchronized @Nullable HeldSample borrow(long room) {
    if (waitingBytes >= MAX_WAITING_BYTES
        || (room > SMALL_SAMPLE && waitingCapacity >= MAX_WAITING_CAPACITY)) {
      return null;
    }
    if (spare.isEmpty()) {
      return new HeldSample();
    }
    spareBytes -= spare.element().capacity();
    return spare.pop();
  }

  synchronized void add(HeldSample sample) {
    waitingBytes += charge(sample);
    waitingCapacity += sample.capacity();
    waiting.add(sample);
  }

  /** For a sample that was added, and that the sink has seen. */
  synchronized void recycle(HeldSample sample) {
    waitingBytes -= charge(sample);
    waitingCapacity -= sample.capacity();
    giveBack(sample);
  }

  /** For a sample that was not added. */
  synchronized void giveBack(HeldSample sample) {
    if (spareBytes < MAX_SPARE_BYTES) {
      spareBytes += sample.capacity();
      spare.push(sample);
    }
  }

  synchronized void moveTo(Queue<HeldSample> batch) {
    while (!waiting.isEmpty()) {
      batch.add(waiting.remove());
    }
  }

  synchronized void threadExited(int pid, int tid) {
    exits.add((long) pid << Integer.SIZE | tid);
  }

  /** Reports those that no waiting sample can precede. */
  synchronized void reportExits(SampleSink sink) {
    while (waiting.isEmpty() && !exits.isEmpty()) {
      long exit = exits.removeLast();
      sink.threadExited((int) (exit >> Integer.SIZE), (int) exit);
    }
  }

  private static long charge(HeldSample sample) {
    return Math.max(SMALL_SAMPLE, sample.usedBytes());
  }
}
