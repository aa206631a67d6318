package dev.jfathom.recorder.wait;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.CpuClock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the threads of a process that have run since the last look. Active threads are polled each
 * time. The others are dormant: they are searched only for CPU time of the process that the active
 * ones do not explain, and a few in turn, since the clocks cannot be read at one moment.
 */
final class ThreadPoller {
  /** What a look has found. The thread's gauge has just read its clocks. */
  interface Findings {
    void changed(PolledThread thread);

    /** For a thread that has not run: whether another thread has changed what it is doing. */
    boolean wasChangedByOthers(PolledThread thread);

    void exited(PolledThread thread);
  }

  /** Up to this many threads are all polled. */
  private static final int FEW_THREADS = 128;

  private static final long ACTIVE_NANOS = 60_000_000_000L;
  private static final int SWEPT_PER_SEARCH = 8;
  private static final int SMOOTHING = 8;

  /** The kernel takes 0.2 µs for each thread to add up a process's clock: 1% of this. */
  private static final long SEARCH_NANOS_PER_THREAD = 20_000;

  private final ProcessFiles files;
  private final int maxOpenGauges;
  private final Findings findings;
  private final IntObjectHashMap<PolledThread> byTid = new IntObjectHashMap<>();

  /** Oldest first, which puts the JVM's own before the pools. */
  private final List<PolledThread> all = new ArrayList<>();

  private final List<PolledThread> active = new ArrayList<>();
  private boolean mustList = true;
  private boolean mustRebase;
  private int swept;
  private long nextSearchNanos = System.nanoTime();

  /** The sum of the threads' clocks, plus what the process's clock has beyond that. */
  private long explainedNanos;

  ThreadPoller(int pid, int maxOpenGauges, Findings findings) {
    files = new ProcessFiles(pid);
    this.maxOpenGauges = maxOpenGauges;
    this.findings = findings;
  }

  List<PolledThread> threads() {
    return all;
  }

  @Nullable PolledThread thread(int tid) {
    return byTid.get(tid);
  }

  void look(long now) {
    boolean searches = active.size() < all.size() && now - nextSearchNanos >= 0;
    long processNanos = searches ? CpuClock.nanos(files.pid()) : 0;
    pollActive(now);
    if (searches) {
      nextSearchNanos = now + all.size() * SEARCH_NANOS_PER_THREAD;
      explainedNanos = mustRebase || mustList ? processNanos : explainedNanos;
      mustRebase = false;
      searchDormant(processNanos, now);
    }
    if (mustList || files.threadCount() != all.size()) {
      list(now);
    }
  }

  /** Has every thread looked at again. */
  void unsettle() {
    all.forEach(this::activate);
    all.forEach(thread -> thread.isUnsettled = true);
  }

  void forget(PolledThread thread) {
    byTid.remove(thread.tid);
    all.remove(thread);
    active.remove(thread);
    thread.gauge.close();
    mustList = true;
    findings.exited(thread);
  }

  void close() {
    active.forEach(thread -> thread.gauge.close());
  }

  private void pollActive(long now) {
    for (int i = active.size() - 1; i >= 0; i--) {
      PolledThread thread = active.get(i);
      if (poll(thread, now) && (i >= maxOpenGauges || isDormant(thread, now))) {
        thread.gauge.close();
        if (isDormant(thread, now)) {
          thread.isActive = false;
          active.remove(i);
        }
      }
    }
  }

  private boolean isDormant(PolledThread thread, long now) {
    return all.size() > FEW_THREADS
        && !thread.isUnsettled
        && now - thread.lastRanNanos >= ACTIVE_NANOS;
  }

  private void searchDormant(long processNanos, long now) {
    for (int i = 0; i < SWEPT_PER_SEARCH && !all.isEmpty(); i++) {
      swept = (swept + 1) % all.size();
      pollIfDormant(all.get(swept), now);
    }
    for (int i = 0; i < all.size() && processNanos > explainedNanos; i++) {
      pollIfDormant(all.get(i), now);
    }
    // The rest was used by threads that came and went between two looks.
    explainedNanos = Math.max(explainedNanos, processNanos);
  }

  private void pollIfDormant(PolledThread thread, long now) {
    if (!thread.isActive && poll(thread, now)) {
      thread.gauge.close();
      if (!isDormant(thread, now)) {
        activate(thread);
      }
    }
  }

  /** A thread that exits takes along time that was never read, so the clocks are compared anew. */
  private void list(long now) {
    int[] tids = files.threads();
    IntHashSet alive = IntHashSet.from(tids);
    // A listing also fails when we are out of descriptors.
    boolean isTrue = tids.length > 0 || CpuClock.nanos(files.pid()) == CpuClock.GONE;
    all.stream().filter(t -> isTrue && !alive.contains(t.tid)).toList().forEach(this::forget);
    boolean isFirst = all.isEmpty();
    for (int tid : tids) {
      if (!byTid.containsKey(tid)) {
        PolledThread thread = new PolledThread(files.pid(), tid);
        byTid.put(tid, thread);
        all.add(thread);
      }
    }
    for (PolledThread thread : all.stream().filter(t -> t.runs < 0).toList()) {
      if (poll(thread, now)) {
        thread.gauge.close();
        thread.lastRanNanos = isFirst ? now - ACTIVE_NANOS : now;
        if (!isDormant(thread, now)) {
          activate(thread);
        }
      }
    }
    if (isFirst) {
      // Whatever woke while the others were being read.
      List.copyOf(all).forEach(thread -> pollIfDormant(thread, now));
    }
    mustList = false;
    mustRebase = true;
  }

  private void activate(PolledThread thread) {
    if (!thread.isActive) {
      thread.isActive = true;
      active.add(thread);
    }
  }

  /** False if the thread has gone, and been forgotten. */
  private boolean poll(PolledThread thread, long now) {
    if (!thread.gauge.readClocks()) {
      forget(thread);
      return false;
    }
    long used = thread.gauge.cpuNanos() - thread.cpuNanos;
    // A kernel that counts no runs leaves no way to tell.
    boolean ran = used != 0 || thread.gauge.runs() != thread.runs || thread.runs == 0;
    thread.busyNanos =
        thread.runs < 0 ? -1 : used + thread.gauge.queuedNanos() - thread.queuedNanos;
    thread.queuedNanos = thread.gauge.queuedNanos();
    if (thread.busyNanos > 0) {
      thread.queuedShare += (1 - (double) used / thread.busyNanos - thread.queuedShare) / SMOOTHING;
    }
    thread.usedNanos = used;
    explainedNanos += used;
    thread.cpuNanos += used;
    thread.runs = thread.gauge.runs();
    thread.lastRanNanos = ran ? now : thread.lastRanNanos;
    thread.hasRun = ran;
    if (ran || thread.isUnsettled || findings.wasChangedByOthers(thread)) {
      findings.changed(thread);
    }
    return true;
  }
}
