package dev.jfathom.recorder.count;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;

/**
 * Fits the weights of a busy thread's samples to the JVM's own count of its bytes.
 *
 * <p>Scaling by time is too low for such a thread, since its breakpoints slow it during the windows
 * and not between them. Its samples wait here until enough have come to share out the count.
 *
 * @param <R> a sample, less its weight
 */
final class Ledger<R> {
  /** Gives a thread's bytes so far; a negative number if they are not known. */
  interface Meter {
    long bytesOf(int pid, int tid);
  }

  /** With fewer hits, small objects that are hit often would gain on large ones. */
  private static final int ENOUGH_HITS = 32;

  /** A thread with so few is not slowed by them. */
  private static final int MIN_HITS = 8;

  /** Once so many threads have come and gone, none is taken for new any more. */
  private static final int MAX_KNOWN_THREADS = 1 << 17;

  /** The count is ahead of the samples by some milliseconds, which must be a small part of this. */
  static final long PERIOD_NANOS = 250_000_000;

  private static final long MAX_WAIT_NANOS = 2_000_000_000;

  /** A thread that was hit almost every time needs no fitting. */
  private static final double MIN_SCALE = 1.1;

  private static final long UNREAD = Long.MIN_VALUE;

  /** One thread's hits since its count was read. */
  final class Account {
    private final int pid;
    private final int tid;
    private final List<R> rows = new ArrayList<>();
    private final LongArrayList weights = new LongArrayList();
    private long counted = UNREAD;
    private long countedNanos;
    private long sumOfWeights;
    private int hits;
    private double seenBytes;
    private double scaledBytes;

    private Account(int pid, int tid) {
      this.pid = pid;
      this.tid = tid;
    }

    /** For every hit, whether or not it becomes a sample. */
    void count(long bytes, double scale) {
      hits++;
      seenBytes += bytes;
      scaledBytes += scale * bytes;
    }

    void add(R row, long weight) {
      rows.add(row);
      weights.add(weight);
      sumOfWeights += weight;
    }

    private boolean isLimited() {
      return scaledBytes > MIN_SCALE * seenBytes;
    }

    private boolean isDue(long now) {
      long waited = now - countedNanos;
      boolean hasEnough = isLimited() ? hits >= ENOUGH_HITS && !rows.isEmpty() : hits > 0;
      return counted == UNREAD || waited >= (hasEnough ? PERIOD_NANOS : MAX_WAIT_NANOS);
    }

    private void settle(long now) {
      long total = isLimited() || hits >= MIN_HITS ? meter.bytesOf(pid, tid) : -1;
      boolean fits = isLimited() && hits >= MIN_HITS && counted >= 0 && total > counted;
      double factor = fits ? (double) (total - counted) / sumOfWeights : 1;
      for (int i = 0; i < rows.size(); i++) {
        sink.accept(rows.get(i), Math.max(1, Math.round(factor * weights.get(i))));
      }
      // Bytes that no sample can take wait for the next, or a long interval would lose them.
      if (!fits || !rows.isEmpty()) {
        counted = total < 0 ? UNREAD : total;
      }
      rows.clear();
      weights.clear();
      countedNanos = now;
      sumOfWeights = 0;
      hits = 0;
      seenBytes = 0;
      scaledBytes = 0;
    }
  }

  private final Meter meter;
  private final ObjLongConsumer<R> sink;
  private final IntObjectHashMap<Account> byTid = new IntObjectHashMap<>();
  private final IntHashSet known = new IntHashSet();

  Ledger(Meter meter, ObjLongConsumer<R> sink) {
    this.meter = meter;
    this.sink = sink;
  }

  /** These threads may have allocated before. Any other's count starts at zero. */
  void knowThreads(int... tids) {
    known.addAll(tids);
  }

  Account accountOf(int pid, int tid, long nowNanos) {
    Account account = byTid.get(tid);
    if (account == null) {
      account = new Account(pid, tid);
      account.countedNanos = nowNanos;
      if (known.size() < MAX_KNOWN_THREADS && known.add(tid)) {
        account.counted = 0;
      }
      byTid.put(tid, account);
    }
    return account;
  }

  /**
   * Passes on the samples that are due, or all of them, and closes the accounts of calm threads.
   */
  void settle(long nowNanos, boolean all) {
    for (int tid : byTid.keys().toArray()) {
      Account account = byTid.get(tid);
      if (all || account.isDue(nowNanos)) {
        account.settle(nowNanos);
        if (account.counted == UNREAD) {
          byTid.remove(tid);
        }
      }
    }
  }
}
