package dev.jfathom.recorder.count;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntLongHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link ThreadAllocations} for each thread of one process, so that every byte that the
 * runtime has counted is recorded exactly once.
 *
 * @param <O> where an object was allocated
 */
final class AllocationTotals<O> {
  /** Why bytes have no stack. */
  enum Gap {
    BEFORE_BREAKPOINTS,
    NO_HIT
  }

  /** Takes the results. */
  interface Sink<O> {
    /** Records bytes that were allocated at an origin. The same origin can come more than once. */
    void seen(O origin, long timeNanos, double bytes);

    void unseen(int tid, long timeNanos, Gap gap, @Nullable Kind kind, double bytes);
  }

  /**
   * One reading of the runtime's counts of allocated bytes.
   *
   * @param ofEndedThreads negative if it is not known
   * @param alive the threads that were there after the counts had been read
   */
  record Counts(long timeNanos, IntLongHashMap byTid, long ofEndedThreads, IntHashSet alive) {}

  /**
   * How often samples are written. It spans many windows of the rate limiter, so that the sum of
   * their estimates is stable enough to scale them by.
   */
  static final long PERIOD_NANOS = 1_000_000_000;

  /** A thread with few seen objects collects more for up to this many periods. */
  private static final int SLOW_PERIODS = 3;

  /** How long to wait before an ended thread is finished, so that its last hits have arrived. */
  private static final long LINGER_NANOS = 200_000_000;

  private final Sink<O> sink;
  private final IntFunction<List<TlabContents>> tlabsOf;
  private final Map<Integer, ThreadAllocations<O>> threads = new HashMap<>();
  private final List<ThreadAllocations<O>> ended = new ArrayList<>();
  private long settledNanos;
  private long periods;

  /** The reading that found the threads in {@link #ended} gone. */
  private @Nullable Counts atEnding;

  private @Nullable Counts latest;

  /** How much of the runtime's total for ended threads has been recorded; negative until known. */
  private double writtenOfEnded;

  /**
   * Starts with the threads that may have allocated before the recording.
   *
   * @param tlabsOf takes the TLABs of a thread that have been read since it was last asked
   */
  AllocationTotals(
      int[] oldThreads, long nowNanos, IntFunction<List<TlabContents>> tlabsOf, Sink<O> sink) {
    this.sink = sink;
    this.tlabsOf = tlabsOf;
    settledNanos = nowNanos;
    writtenOfEnded = oldThreads.length == 0 ? 0 : -1;
    for (int tid : oldThreads) {
      threads.put(tid, new ThreadAllocations<>(tid, false, sink));
    }
  }

  ThreadAllocations<O> threadOf(int tid) {
    return threads.computeIfAbsent(tid, _ -> new ThreadAllocations<>(tid, true, sink));
  }

  void counted(Counts counts) {
    latest = counts;
    if (writtenOfEnded < 0) {
      writtenOfEnded = counts.ofEndedThreads();
    }
    for (var count : counts.byTid()) {
      counted(count.key, count.value, counts.timeNanos());
    }
    if (atEnding != null && counts.timeNanos() - atEnding.timeNanos() >= LINGER_NANOS) {
      closeEnded(atEnding);
    }
    if (atEnding == null) {
      noteEnded(counts);
    }
  }

  /** Takes one thread's count, unless that thread is unknown or has been finished. */
  void countedIfOpen(int tid, long bytes, long timeNanos) {
    ThreadAllocations<O> thread = threads.get(tid);
    if (thread != null) {
      thread.counted(bytes, timeNanos);
    }
  }

  private void counted(int tid, long bytes, long timeNanos) {
    ThreadAllocations<O> thread = threadOf(tid);
    if (thread.hasRestarted(bytes, timeNanos)) {
      threads.remove(tid);
      if (!ended.contains(thread)) {
        ended.add(thread);
      }
      atEnding = null;
    }
    threadOf(tid).counted(bytes, timeNanos);
  }

  /** Records all bytes counted so far as allocated before the breakpoints were set. */
  void missed(long nowNanos) {
    threads.values().forEach(thread -> thread.missed(nowNanos));
  }

  /** Writes the seen objects that are due. */
  void settle(long nowNanos) {
    if (nowNanos - settledNanos >= PERIOD_NANOS) {
      settledNanos = nowNanos;
      int enough = ++periods % SLOW_PERIODS == 0 ? 0 : KindShares.MIN_SEEN_OBJECTS;
      for (ThreadAllocations<O> thread : threads.values()) {
        if (thread.seenObjects() >= enough && isAlive(thread)) {
          settle(thread, thread.expectedCount(), false, nowNanos);
        }
      }
    }
  }

  /** Writes all seen objects and, if {@code isLast}, also the bytes that they do not explain. */
  void flush(boolean isLast, long nowNanos) {
    settledNanos = nowNanos;
    if (latest != null) {
      noteEnded(latest);
      closeEnded(latest);
    }
    threads.values().forEach(one -> settle(one, one.expectedCount(), isLast, nowNanos));
    if (isLast) {
      threads.clear();
    }
  }

  private boolean isAlive(ThreadAllocations<O> thread) {
    return latest == null
        || latest.alive().contains(thread.tid)
        || thread.wasSeenAfter(latest.timeNanos());
  }

  private void noteEnded(Counts counts) {
    ended.removeIf(thread -> threads.get(thread.tid) == thread);
    threads.values().stream().filter(thread -> !isAlive(thread)).forEach(ended::add);
    atEnding = ended.isEmpty() ? null : counts;
  }

  /**
   * Finishes the threads that have ended. Their own counts are gone, so their estimates are
   * corrected to match the runtime's total for all ended threads.
   */
  private void closeEnded(Counts counts) {
    double expected = ended.stream().mapToDouble(ThreadAllocations::expectedCount).sum();
    double uncertainty = ended.stream().mapToDouble(ThreadAllocations::uncertainty).sum();
    double correction =
        counts.ofEndedThreads() < 0 || uncertainty == 0
            ? 0
            : Math.clamp(
                (counts.ofEndedThreads() - writtenOfEnded - expected) / uncertainty, -1, 1);
    for (ThreadAllocations<O> thread : ended) {
      double total = thread.expectedCount() + correction * thread.uncertainty();
      settle(thread, total, true, counts.timeNanos());
      writtenOfEnded += writtenOfEnded < 0 ? 0 : thread.written();
      threads.remove(thread.tid, thread);
    }
    ended.clear();
    atEnding = null;
  }

  private void settle(ThreadAllocations<O> thread, double total, boolean isLast, long nowNanos) {
    thread.settle(total, tlabsOf.apply(thread.tid), isLast, nowNanos);
  }
}
