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

  /** Enough for a sink that keeps up, so that then nothing is allocated. */
  private static final long MAX_SPARE_BYTES = 16 << 20;

  private final Queue<HeldSample> waiting = new ArrayDeque<>();
  private final Deque<HeldSample> spare = new ArrayDeque<>();

  /** Each has a pid above a thread id. */
  private final LongArrayList exits = new LongArrayList();

  private long waitingBytes;
  private long spareBytes;

  /** A sample to fill, and then to add or recycle; null while the sink is too far behind. */
  synchronized @Nullable HeldSample borrow() {
    if (waitingBytes >= MAX_WAITING_BYTES) {
      return null;
    }
    HeldSample sample = spare.isEmpty() ? new HeldSample() : spare.pop();
    spareBytes -= sample.charge;
    sample.charge = 0;
    return sample;
  }

  synchronized void add(HeldSample sample) {
    sample.charge = sample.size();
    waitingBytes += sample.charge;
    waiting.add(sample);
  }

  synchronized void recycle(HeldSample sample) {
    waitingBytes -= sample.charge;
    if (spareBytes < MAX_SPARE_BYTES) {
      sample.charge = sample.size();
      spareBytes += sample.charge;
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
}
