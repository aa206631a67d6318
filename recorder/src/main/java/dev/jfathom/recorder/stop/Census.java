package dev.jfathom.recorder.stop;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.linux.proc.Lifeline;
import dev.jfathom.linux.process.CpuClock;
import java.util.function.Consumer;

/**
 * Finds the threads of a process that have begun to run. They are scanned only when those that are
 * being polled fail to explain the growth of the process's CPU clock, so idle ones cost nothing.
 */
final class Census {
  /** After a scan or a reading of the clock, rest this many times as long as it took. */
  private static final int REST_FACTOR = 50;

  /** The time of threads that are not polled is sampled late, but is not lost. */
  private static final long TOLERATED_NANOS = 2_000_000;

  /** More than a scan takes for each thread. */
  private static final long SCAN_NANOS = 20_000;

  private final WatchedProcess process;
  private final long periodNanos;
  private final HeldQueue queue;
  private final Lifeline lifeline;
  private final IntObjectHashMap<WatchedThread> threads = new IntObjectHashMap<>();
  private long nextCheck = System.nanoTime();

  /** The process's CPU time less the explained part, at the last scan. */
  private long settledGap;

  Census(WatchedProcess process, long periodNanos, HeldQueue queue) {
    this.process = process;
    this.periodNanos = periodNanos;
    this.queue = queue;
    lifeline = new Lifeline(process.pid());
  }

  /** Leaves out the CPU time used so far, and hands over the threads that are running. */
  void startNow(Consumer<WatchedThread> running) {
    settledGap = CpuClock.nanos(process.pid());
    for (int tid : process.files.threads()) {
      WatchedThread thread = thread(tid);
      if (thread.startNow()) {
        running.accept(thread);
      }
    }
  }

  /** Whether the process has been reaped. Its threads are let go then, as their ids are free. */
  boolean isOver() {
    if (!lifeline.isCut()) {
      return false;
    }
    for (var thread : threads.values()) {
      thread.value.dismissed = true;
      queue.threadExited(process.pid(), thread.value.tid);
    }
    return true;
  }

  void close() {
    lifeline.close();
  }

  /** Hands over threads that have run and are not being polled. */
  void check(Consumer<WatchedThread> running) {
    long start = System.nanoTime();
    if (start - nextCheck < 0) {
      return;
    }
    long ownStart = CpuClock.ofThisThread();
    long cpu = CpuClock.nanos(process.pid());
    if (cpu - process.explainedNanos - settledGap > TOLERATED_NANOS) {
      scan(running);
      settledGap = cpu - process.explainedNanos;
    }
    // A first scan also pays for loading code, which says nothing about the next.
    long cost = Math.min(CpuClock.ofThisThread() - ownStart, threads.size() * SCAN_NANOS);
    nextCheck = start + REST_FACTOR * cost;
  }

  private void scan(Consumer<WatchedThread> running) {
    int[] tids = process.files.threads();
    if (tids.length == 0 || lifeline.isCut()) {
      // The process has gone, or we are out of descriptors.
      return;
    }
    IntHashSet alive = IntHashSet.from(tids);
    for (int tid : threads.keys().toArray()) {
      if (!alive.contains(tid)) {
        threads.remove(tid);
        queue.threadExited(process.pid(), tid);
      }
    }
    for (int tid : tids) {
      WatchedThread thread = thread(tid);
      if (!thread.polled) {
        boolean ran = thread.advance() > 0;
        thread.gauge.close();
        if (ran) {
          running.accept(thread);
        }
      }
    }
  }

  private WatchedThread thread(int tid) {
    WatchedThread thread = threads.get(tid);
    if (thread == null) {
      thread = new WatchedThread(process, tid, periodNanos);
      threads.put(tid, thread);
    }
    return thread;
  }
}
