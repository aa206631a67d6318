package dev.jfathom.recorder.threads;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.linux.process.CpuClock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the threads of a process that have run since the last poll. It reads the clocks of each
 * <em>active</em> thread, newest first. In a process with many threads, one that has not run for
 * long can become <em>dormant</em>. Dormant threads are read when the process has used CPU time
 * that the active ones do not explain. A few are also read in rotation, since that comparison is
 * inexact: the clocks cannot all be read at one moment.
 */
public final class ThreadPoller<T extends PolledThread> {
  /** The poller's user. */
  public interface Listener<T> {
    T newThread(int tid);

    /** False for a thread that is not to be read now. */
    default boolean wants(T thread) {
      return true;
    }

    /** The thread is new, has run, or is unsettled. Its clocks have just been read. */
    void changed(T thread);

    /** For a thread that has not run: whether another thread has changed what it is doing. */
    default boolean wasChangedByOthers(T thread) {
      return false;
    }

    void exited(T thread);
  }

  /** Passed as the time after which threads become dormant, if they never should. */
  public static final long NEVER_DORMANT = Long.MAX_VALUE;

  /** In a process with up to this many threads, none becomes dormant. */
  static final int FEW_THREADS = 128;

  private static final int DORMANT_PER_SEARCH = 8;

  /**
   * The time between searches for dormant threads that have run, for each thread of the process.
   * Reading a process's clock costs the kernel 0.2 µs for each thread, which is 1% of this.
   */
  private static final long SEARCH_NANOS_PER_THREAD = 20_000;

  private static final int BETWEEN_POLLS = -1;

  private final ThreadClocks clocks;
  private final long dormantAfterNanos;
  private final Listener<T> listener;
  private final IntObjectHashMap<T> byTid = new IntObjectHashMap<>();

  /** All threads, oldest first, which puts a runtime's own threads before the pools. */
  private final List<T> all = new ArrayList<>();

  private final List<T> active = new ArrayList<>();
  private int maxOpen;
  private boolean mustList = true;
  private boolean mustRebase;
  private int nextDormant;
  private long nextSearchNanos = Long.MIN_VALUE;

  /** How many active threads the present poll has yet to read. */
  private int unread = BETWEEN_POLLS;

  /** The sum of the threads' clocks, plus what the process's clock has beyond that. */
  private long explainedNanos;

  /** At most {@code maxOpen} threads keep their files in /proc open between polls. */
  public ThreadPoller(
      ThreadClocks clocks, int maxOpen, long dormantAfterNanos, Listener<T> listener) {
    this.clocks = clocks;
    this.maxOpen = maxOpen;
    this.dormantAfterNanos = dormantAfterNanos;
    this.listener = listener;
  }

  public List<T> threads() {
    return all;
  }

  public @Nullable T thread(int tid) {
    return byTid.get(tid);
  }

  public void setMaxOpen(int maxOpen) {
    this.maxOpen = maxOpen;
  }

  public void poll(long now) {
    pollPart(now, Integer.MAX_VALUE);
  }

  /**
   * Begins or continues a poll, and returns whether it is complete.
   *
   * @param maxThreads how many of the active threads to read in this call
   */
  public boolean pollPart(long now, int maxThreads) {
    if (unread == BETWEEN_POLLS) {
      clocks.beginPoll(active.size(), all.size());
    }
    boolean searches = active.size() < all.size() && now >= nextSearchNanos;
    long processNanos = searches ? clocks.processNanos() : 0;
    unread = unread == BETWEEN_POLLS ? active.size() : Math.min(unread, active.size());
    for (int left = maxThreads; left > 0 && unread > 0; left--) {
      pollActive(--unread, now);
    }
    if (unread > 0) {
      return false;
    }
    unread = BETWEEN_POLLS;
    if (searches) {
      nextSearchNanos = now + all.size() * SEARCH_NANOS_PER_THREAD;
      explainedNanos = mustRebase || mustList ? processNanos : explainedNanos;
      mustRebase = false;
      searchDormant(processNanos, now);
    }
    if (mustList || clocks.count() != all.size()) {
      list(now);
    }
    return true;
  }

  /** Has the next poll report every thread. */
  public void unsettle() {
    all.forEach(this::activate);
    all.forEach(thread -> thread.isUnsettled = true);
  }

  /** Drops a thread that has exited. */
  public void forget(T thread) {
    byTid.remove(thread.tid);
    // The threads that exit are mostly among the newest.
    all.reversed().remove(thread);
    active.reversed().remove(thread);
    thread.task.close();
    mustList = true;
    listener.exited(thread);
  }

  public void forgetAll() {
    while (!all.isEmpty()) {
      forget(all.getLast());
    }
  }

  public void close() {
    active.forEach(thread -> thread.task.close());
  }

  private void pollActive(int index, long now) {
    T thread = active.get(index);
    if (listener.wants(thread) && poll(thread, now)) {
      if (isDormant(thread, now)) {
        thread.isActive = false;
        active.remove(index);
      }
      if (index >= maxOpen || !thread.isActive) {
        thread.task.close();
      }
    }
  }

  private boolean isDormant(T thread, long now) {
    return dormantAfterNanos != NEVER_DORMANT
        && all.size() > FEW_THREADS
        && !thread.isUnsettled
        && now - thread.lastRanNanos >= dormantAfterNanos;
  }

  private void searchDormant(long processNanos, long now) {
    for (int i = 0; i < DORMANT_PER_SEARCH && !all.isEmpty(); i++) {
      nextDormant = (nextDormant + 1) % all.size();
      pollIfDormant(all.get(nextDormant), now);
    }
    for (int i = 0; i < all.size() && processNanos > explainedNanos; i++) {
      pollIfDormant(all.get(i), now);
    }
    // The rest was used by threads that started and exited between two polls.
    explainedNanos = Math.max(explainedNanos, processNanos);
  }

  private void pollIfDormant(T thread, long now) {
    if (!thread.isActive && poll(thread, now)) {
      thread.task.close();
      if (!isDormant(thread, now)) {
        activate(thread);
      }
    }
  }

  /**
   * Updates the thread list. An exited thread has CPU time that was never read, so the comparison
   * with the process's clock starts afresh.
   */
  private void list(long now) {
    int[] tids = clocks.list();
    boolean isFirst = all.isEmpty();
    List<T> added = new ArrayList<>();
    for (int tid : tids) {
      if (!byTid.containsKey(tid)) {
        added.add(listener.newThread(tid));
        byTid.put(tid, added.getLast());
      }
    }
    all.addAll(added);
    // The newest comes first, since it may be about to exit.
    for (T thread : added.reversed()) {
      if (poll(thread, now)) {
        thread.task.close();
        thread.lastRanNanos = isFirst ? now - dormantAfterNanos : now;
      }
    }
    for (T thread : added) {
      if (byTid.containsKey(thread.tid) && !isDormant(thread, now)) {
        activate(thread);
      }
    }
    if (all.size() > tids.length && (tids.length > 0 || clocks.processNanos() == CpuClock.GONE)) {
      // A list can skip a thread while another exits.
      IntHashSet listed = IntHashSet.from(tids);
      all.stream()
          .filter(thread -> !listed.contains(thread.tid) && !clocks.exists(thread))
          .toList()
          .forEach(this::forget);
    }
    if (isFirst) {
      // Some may have woken while the others were being read.
      List.copyOf(all).forEach(thread -> pollIfDormant(thread, now));
    }
    mustList = false;
    mustRebase = true;
  }

  private void activate(T thread) {
    if (!thread.isActive) {
      thread.isActive = true;
      active.add(thread);
    }
  }

  /** False if the thread has gone, and been forgotten. */
  private boolean poll(T thread, long now) {
    if (!clocks.read(thread)) {
      forget(thread);
      return false;
    }
    explainedNanos += thread.usedNanos();
    thread.lastRanNanos = thread.hasRun() ? now : thread.lastRanNanos;
    if (thread.hasRun() || thread.isUnsettled || listener.wasChangedByOthers(thread)) {
      listener.changed(thread);
    }
    return true;
  }
}
