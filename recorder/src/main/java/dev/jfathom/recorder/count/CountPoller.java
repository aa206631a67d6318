package dev.jfathom.recorder.count;

import dev.jfathom.core.runtime.RuntimeAllocations;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.CpuClock;
import java.util.HashMap;
import java.util.Map;

/**
 * Polls the counts of the threads that allocate in a runtime without TLABs. The rate limiter's
 * windows are too rare there to estimate what a process allocated between the last drain and its
 * exit.
 *
 * <p>The rate limiter's thread polls, and the recording's thread reads the results.
 */
final class CountPoller {
  /** Takes a thread's count. */
  interface Reading {
    void counted(int tid, long bytes, long timeNanos);
  }

  private static final long POLL_NANOS = 2_000_000;

  /** With many threads, the pause between polls is at least this many times a poll's duration. */
  private static final int BACKOFF_FACTOR = 50;

  /** A thread is polled for this long after its last hit. */
  private static final long MEMORY_NANOS = 4_000_000_000L;

  /**
   * A count that grew faster than this is ignored: it is freed memory of a thread that has ended.
   */
  private static final int MAX_BYTES_PER_NANO = 10_000;

  private static final class Polled {
    final int innerId;
    long hitNanos;
    long bytes = RuntimeAllocations.UNKNOWN;
    long countedNanos;

    Polled(int innerId) {
      this.innerId = innerId;
    }
  }

  private final RuntimeAllocations runtime;
  private final ProcessFiles process;
  private final Map<Integer, Polled> threads = new HashMap<>();
  private long dueNanos = System.nanoTime();

  /** The reader must not be shared with other objects. */
  CountPoller(RuntimeAllocations runtime, ProcessFiles process) {
    this.runtime = runtime;
    this.process = process;
  }

  synchronized void hit(int tid, long timeNanos) {
    threads.computeIfAbsent(tid, _ -> new Polled(process.innerThreadId(tid))).hitNanos = timeNanos;
  }

  /** Returns how long it is until the next poll. */
  synchronized long poll() {
    long now = System.nanoTime();
    if (now - dueNanos >= 0) {
      long start = CpuClock.ofThisThread();
      runtime.targetAdvanced();
      threads.values().removeIf(thread -> now - thread.hitNanos > MEMORY_NANOS);
      threads.values().forEach(this::read);
      dueNanos = now + Math.max(POLL_NANOS, BACKOFF_FACTOR * (CpuClock.ofThisThread() - start));
    }
    return threads.isEmpty() ? Long.MAX_VALUE : dueNanos - now;
  }

  synchronized void forEachLatest(Reading action) {
    threads.forEach((tid, thread) -> {
      if (thread.bytes >= 0) {
        action.counted(tid, thread.bytes, thread.countedNanos);
      }
    });
  }

  private void read(Polled thread) {
    long bytes = runtime.bytesOf(thread.innerId);
    long now = System.nanoTime();
    long gained = bytes - thread.bytes;
    if (gained >= 0
        && (thread.bytes < 0 || gained / MAX_BYTES_PER_NANO <= now - thread.countedNanos)) {
      thread.bytes = bytes;
      thread.countedNanos = now;
    }
  }
}
