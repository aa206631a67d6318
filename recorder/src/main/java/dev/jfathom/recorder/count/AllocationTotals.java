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
 * Keeps an {@link ThreadAllocations} for each thread of one JVM, so that all the bytes that the JVM
 * has counted are written, each once.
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
    /** An origin can come more than once. */
    void seen(O origin, long timeNanos, double bytes);

    void unseen(int tid, long timeNanos, Gap gap, @Nullable Kind kind, double bytes);
  }

  /**
   * One reading of the JVM's counts.
   *
   * @param ofEndedThreads negative if it is not known
   * @param alive the threads that were there after the counts had been read
   */
  record Counts(long timeNanos, IntLongHashMap byTid, long ofEndedThreads, IntHashSet alive) {}

  /** Long enough for many windows, whose sum then varies too little to distort their shares. */
  static final long PERIOD_NANOS = 1_000_000_000;

  /** A thread with few sightings waits so many periods for more. */
  private static final int SLOW_PERIODS = 3;

  /** By then the last hits of a thread that has ended have arrived. */
  private static final long LINGER_NANOS = 200_000_000;

  private final Sink<O> sink;
  private final IntFunction<List<TlabContents>> tlabsOf;
  private final Map<Integer, ThreadAllocations<O>> accounts = new HashMap<>();
  private final List<ThreadAllocations<O>> ended = new ArrayList<>();
  private long settledNanos;
  private long periods;

  /** The reading that found the threads in {@link #ended} gone. */
  private @Nullable Counts atEnding;

  private @Nullable Counts latest;

  /** The part of the JVM's count of ended threads that is accounted for; negative until known. */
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
      accounts.put(tid, new ThreadAllocations<>(tid, false, sink));
    }
  }

  ThreadAllocations<O> accountOf(int tid) {
    return accounts.computeIfAbsent(tid, _ -> new ThreadAllocations<>(tid, true, sink));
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

  /** Takes a single count, unless the thread's account has been closed. */
  void countedIfOpen(int tid, long bytes, long timeNanos) {
    ThreadAllocations<O> account = accounts.get(tid);
    if (account != null) {
      account.counted(bytes, timeNanos);
    }
  }

  private void counted(int tid, long bytes, long timeNanos) {
    ThreadAllocations<O> account = accountOf(tid);
    if (account.hasRestarted(bytes, timeNanos)) {
      accounts.remove(tid);
      if (!ended.contains(account)) {
        ended.add(account);
      }
      atEnding = null;
    }
    accountOf(tid).counted(bytes, timeNanos);
  }

  /** All that has been counted so far was allocated before there were breakpoints. */
  void missed(long nowNanos) {
    accounts.values().forEach(account -> account.missed(nowNanos));
  }

  /** Writes the sightings that are due. */
  void settle(long nowNanos) {
    if (nowNanos - settledNanos >= PERIOD_NANOS) {
      settledNanos = nowNanos;
      int enough = ++periods % SLOW_PERIODS == 0 ? 0 : KindShares.MIN_SIGHTINGS;
      for (ThreadAllocations<O> account : accounts.values()) {
        if (account.sightings() >= enough && isAlive(account)) {
          settle(account, account.expectedCount(), false, nowNanos);
        }
      }
    }
  }

  /** Writes all sightings; if it is the last time, also all bytes that they do not explain. */
  void flush(boolean isLast, long nowNanos) {
    settledNanos = nowNanos;
    if (latest != null) {
      noteEnded(latest);
      closeEnded(latest);
    }
    accounts.values().forEach(one -> settle(one, one.expectedCount(), isLast, nowNanos));
    if (isLast) {
      accounts.clear();
    }
  }

  private boolean isAlive(ThreadAllocations<O> account) {
    return latest == null
        || latest.alive().contains(account.tid)
        || account.wasSeenAfter(latest.timeNanos());
  }

  private void noteEnded(Counts counts) {
    ended.removeIf(account -> accounts.get(account.tid) == account);
    accounts.values().stream().filter(account -> !isAlive(account)).forEach(ended::add);
    atEnding = ended.isEmpty() ? null : counts;
  }

  /** Their own counts are gone, but the JVM has added them to one sum. */
  private void closeEnded(Counts counts) {
    double expected = ended.stream().mapToDouble(ThreadAllocations::expectedCount).sum();
    double uncertainty = ended.stream().mapToDouble(ThreadAllocations::uncertainty).sum();
    double correction =
        counts.ofEndedThreads() < 0 || uncertainty == 0
            ? 0
            : Math.clamp(
                (counts.ofEndedThreads() - writtenOfEnded - expected) / uncertainty, -1, 1);
    for (ThreadAllocations<O> account : ended) {
      double total = account.expectedCount() + correction * account.uncertainty();
      settle(account, total, true, counts.timeNanos());
      writtenOfEnded += writtenOfEnded < 0 ? 0 : account.written();
      accounts.remove(account.tid, account);
    }
    ended.clear();
    atEnding = null;
  }

  private void settle(ThreadAllocations<O> account, double total, boolean isLast, long nowNanos) {
    account.settle(total, tlabsOf.apply(account.tid), isLast, nowNanos);
  }
}
