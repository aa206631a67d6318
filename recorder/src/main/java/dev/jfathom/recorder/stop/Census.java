package dev.jfathom.recorder.stop;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.linux.proc.PidWatch;
import dev.jfathom.linux.proc.Stat;
import dev.jfathom.linux.process.CpuClock;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/**
 * Samples the threads of a process that are not being polled, and finds those that have become
 * busy. It sweeps over them all, as often as the CPU time that they use together is worth, so idle
 * threads cost next to nothing.
 */
final class Census {
  /** What a census needs of the sampler. */
  interface Sampling {
    /** Polls the thread from now on. */
    void poll(WatchedThread thread);

    /**
     * Takes a snapshot of a runnable thread, and returns how many samples it counts for.
     *
     * @param inSystemCall gives that number from the due one, if the thread is in a system call
     */
    int take(WatchedThread thread, int due, IntUnaryOperator inSystemCall);

    /** How many more threads may keep their files in /proc open. */
    int spareGauges();
  }

  /** The sweeps take about as much of a core as the swept threads do, within these limits. */
  private static final double MIN_LOAD = 0.005;

  private static final double MAX_LOAD = 0.25;

  /** The time that the swept threads' load is averaged over. */
  private static final double MEMORY_NANOS = 1e9;

  /** The kernel adds up all threads for a reading of the clock, so wait this many times as long. */
  private static final int CLOCK_PAUSE_FACTOR = 100;

  /** More than a sweep takes for each thread, unless it is the first and loads code. */
  private static final long SWEEP_NANOS_PER_THREAD = 20_000;

  /** A suspension that takes this long has waited for its thread to get a CPU. */
  private static final long SLOW_SUSPENSION_NANOS = 5_000_000;

  /** For this long after such a wait, only threads that are on a CPU are suspended. */
  private static final long CROWDED_NANOS = 2_000_000_000;

  private final WatchedProcess process;
  private final long periodNanos;
  private final HeldQueue queue;
  private final PidWatch pidWatch;
  private final SharedAccount account;
  private final IntUnaryOperator inSystemCall = this::allowInSystemCall;
  private final IntObjectHashMap<WatchedThread> threads = new IntObjectHashMap<>();

  /** The CPU time of the threads that are not polled, at the last reading and at the last sweep. */
  private long cpuNanos;

  private long sweptCpuNanos;
  private long systemNanosAtStart;
  private double load = MAX_LOAD;
  private long readAtNanos = System.nanoTime();
  private long nextReading = readAtNanos;
  private long sweptAtNanos = readAtNanos;
  private long crowdedUntil = readAtNanos;
  private long sweepCostNanos;
  private int sweeps;

  Census(WatchedProcess process, long periodNanos, HeldQueue queue) {
    this.process = process;
    this.periodNanos = periodNanos;
    this.queue = queue;
    pidWatch = new PidWatch(process.pid());
    account = new SharedAccount(periodNanos, ThreadLocalRandom.current().nextDouble());
  }

  /** Leaves out the CPU time used so far, and hands over the threads that are running. */
  void startNow(Consumer<WatchedThread> running) {
    cpuNanos = CpuClock.nanos(process.pid());
    sweptCpuNanos = cpuNanos;
    systemNanosAtStart = systemNanos();
    for (int tid : process.files.threads()) {
      WatchedThread thread = thread(tid);
      if (thread.startNow()) {
        running.accept(thread);
      }
    }
  }

  /** Whether the process has been reaped. Its threads are let go then, as their ids are free. */
  boolean isOver() {
    if (!pidWatch.isReaped()) {
      return false;
    }
    for (var thread : threads.values()) {
      thread.value.dismissed = true;
      queue.threadExited(process.pid(), thread.value.tid);
    }
    close();
    return true;
  }

  void close() {
    pidWatch.close();
    for (var thread : threads.values()) {
      thread.value.gauge.close();
    }
  }

  /** Sweeps if that is due. Call it at random moments, after the polled threads have been read. */
  void check(Sampling suspender) {
    long now = System.nanoTime();
    boolean isDue =
        (double) (now - sweptAtNanos) * Math.clamp(load, MIN_LOAD, MAX_LOAD) >= sweepCostNanos;
    if (isDue || now - nextReading >= 0) {
      readClock(now);
    }
    if (isDue) {
      long ownStart = CpuClock.ofThisThread();
      account.beginSweep(now - sweptAtNanos, cpuNanos - sweptCpuNanos);
      sweptAtNanos = now;
      sweptCpuNanos = cpuNanos;
      sweep(suspender);
      sweepCostNanos =
          Math.min(CpuClock.ofThisThread() - ownStart, threads.size() * SWEEP_NANOS_PER_THREAD);
    }
  }

  private void readClock(long now) {
    long ownStart = CpuClock.ofThisThread();
    long all = CpuClock.nanos(process.pid());
    nextReading = now + CLOCK_PAUSE_FACTOR * (CpuClock.ofThisThread() - ownStart);
    if (all != CpuClock.GONE) {
      long used = all - process.explainedNanos - cpuNanos;
      cpuNanos += used;
      load = (load * MEMORY_NANOS + used) / (MEMORY_NANOS + (now - readAtNanos));
      readAtNanos = now;
    }
  }

  /** Goes from the newest thread to the oldest, since a new one may end within the sweep. */
  private void sweep(Sampling suspender) {
    int[] tids = process.files.threads();
    if (tids.length == 0 || pidWatch.isReaped()) {
      // The process has gone, or we are out of descriptors.
      return;
    }
    sweeps++;
    int keptOpen = suspender.spareGauges();
    for (int i = tids.length - 1; i >= 0; i--) {
      WatchedThread thread = thread(tids[i]);
      if (thread.listedInSweep > 0) {
        thread.readInnerId();
      }
      thread.listedInSweep = sweeps;
      if (!thread.polled && thread.hasRunSinceLastReading() && thread.gauge.readRunnable()) {
        foundRunnable(thread, suspender);
      }
      if (!thread.polled && i >= keptOpen) {
        thread.gauge.close();
      }
    }
    if (threads.size() > tids.length) {
      threads.removeAll((int _, WatchedThread thread) -> hasExited(thread));
    }
  }

  private void foundRunnable(WatchedThread thread, Sampling suspender) {
    long now = System.nanoTime();
    boolean isSkipped = now - crowdedUntil < 0 && !thread.gauge.waits().isOnCpu();
    int due = isSkipped ? 0 : account.due();
    if (due > 0) {
      int count = suspender.take(thread, due, inSystemCall);
      if (count == 0 && System.nanoTime() - now > SLOW_SUSPENSION_NANOS) {
        crowdedUntil = System.nanoTime() + CROWDED_NANOS;
      }
      account.pay(thread.refused ? due : count);
    }
    if (thread.isBusy(System.nanoTime())) {
      thread.startNow();
      suspender.poll(thread);
    }
  }

  /** A listing can skip a thread while another exits, so one that is polled is left to the poll. */
  private boolean hasExited(WatchedThread thread) {
    if (thread.listedInSweep == sweeps || thread.polled) {
      return false;
    }
    thread.gauge.close();
    queue.threadExited(process.pid(), thread.tid);
    return true;
  }

  private int allowInSystemCall(int due) {
    return account.allowInSystemCall(
        due, systemNanos() - systemNanosAtStart - process.explainedSystemNanos);
  }

  private long systemNanos() {
    return process.files.stat().map(Stat::systemNanos).orElse(0L);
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
