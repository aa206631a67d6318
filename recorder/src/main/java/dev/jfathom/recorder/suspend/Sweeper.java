package dev.jfathom.recorder.suspend;

import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.linux.proc.PidWatch;
import dev.jfathom.linux.proc.Stat;
import dev.jfathom.linux.process.CpuClock;
import dev.jfathom.recorder.threads.ThreadClocks;
import dev.jfathom.recorder.threads.ThreadPoller;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntUnaryOperator;

/**
 * Samples the threads of a process that are not busy enough to be polled one by one, and finds
 * those that have become busy. A sweep reads each of them once. The rate of sweeps follows the CPU
 * time that these threads use together, so idle threads cost next to nothing.
 */
final class Sweeper implements ThreadPoller.Listener<WatchedThread> {
  /** What a sweeper needs of the sampler. */
  interface Sampling {
    /** Polls the thread from now on. */
    void poll(WatchedThread thread);

    /**
     * Takes a snapshot of a runnable thread, and returns how many samples it counts for.
     *
     * @param inSystemCall gives that number from the due one, if the thread is in a system call
     */
    int take(WatchedThread thread, int due, IntUnaryOperator inSystemCall);
  }

  /** The sweeps take about as much of a core as the swept threads do, within these limits. */
  private static final double MIN_LOAD = 0.005;

  private static final double MAX_LOAD = 0.25;

  /** The time that the swept threads' load is averaged over. */
  private static final double MEMORY_NANOS = 1e9;

  /**
   * The pause between readings of the process's CPU clock is this many times a reading's cost,
   * since the kernel sums over all threads to read it.
   */
  private static final int CLOCK_PAUSE_FACTOR = 100;

  /**
   * An upper bound on a sweep's time for each thread, except in the first sweep, which loads code.
   */
  private static final long SWEEP_NANOS_PER_THREAD = 20_000;

  /** A suspension that takes this long has waited for its thread to get a CPU. */
  private static final long SLOW_SUSPENSION_NANOS = 5_000_000;

  /** For this long after a slow suspension, only threads that are on a CPU are suspended. */
  private static final long CROWDED_NANOS = 2_000_000_000;

  private final WatchedProcess process;
  private final long periodNanos;
  private final Sampling sampling;
  private final SampleSink events;
  private final PidWatch pidWatch;
  private final SweepWeights weights;
  private final IntUnaryOperator inSystemCall = this::allowInSystemCall;
  private final ThreadPoller<WatchedThread> poller;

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
  private boolean isSweeping;

  /** Reports the exits of threads to {@code events}. */
  Sweeper(WatchedProcess process, long periodNanos, Sampling sampling, SampleSink events) {
    this.process = process;
    this.periodNanos = periodNanos;
    this.sampling = sampling;
    this.events = events;
    pidWatch = new PidWatch(process.pid());
    weights = new SweepWeights(periodNanos, ThreadLocalRandom.current().nextDouble());
    poller =
        new ThreadPoller<>(ThreadClocks.of(process.files), 0, ThreadPoller.NEVER_DORMANT, this);
  }

  /**
   * Leaves out the CPU time that has been used so far, and returns the threads that are running.
   */
  List<WatchedThread> startNow() {
    cpuNanos = CpuClock.nanos(process.pid());
    sweptCpuNanos = cpuNanos;
    systemNanosAtStart = systemNanos();
    poller.poll(System.nanoTime());
    return poller.threads().stream().filter(WatchedThread::startNow).toList();
  }

  /** Whether the process has been reaped. Its threads are dropped then, as their ids are free. */
  boolean isOver() {
    if (!pidWatch.isReaped()) {
      return false;
    }
    poller.forgetAll();
    close();
    return true;
  }

  void close() {
    pidWatch.close();
    poller.close();
  }

  /**
   * Sweeps if that is due. Call it at random moments, after the polled threads have been read.
   *
   * @param maxOpen how many threads may keep their files in /proc open
   */
  void sweepIfDue(int maxOpen) {
    long now = System.nanoTime();
    boolean isDue =
        (double) (now - sweptAtNanos) * Math.clamp(load, MIN_LOAD, MAX_LOAD) >= sweepCostNanos;
    if (isDue || now - nextReading >= 0) {
      readClock(now);
    }
    if (isDue) {
      long ownStart = CpuClock.ofThisThread();
      weights.beginSweep(now - sweptAtNanos, cpuNanos - sweptCpuNanos);
      sweptAtNanos = now;
      sweptCpuNanos = cpuNanos;
      isSweeping = true;
      poller.setMaxOpen(maxOpen);
      poller.poll(now);
      sweepCostNanos =
          Math.min(
              CpuClock.ofThisThread() - ownStart, poller.threads().size() * SWEEP_NANOS_PER_THREAD);
    }
  }

  @Override
  public WatchedThread newThread(int tid) {
    return new WatchedThread(process, tid, periodNanos);
  }

  /**
   * First called at a thread's second sweep, since reading its id earlier would delay its snapshot.
   */
  @Override
  public boolean wants(WatchedThread thread) {
    thread.readInnerId();
    return !thread.polled;
  }

  /** Not called for a thread that has been woken but has not yet run. */
  @Override
  public void changed(WatchedThread thread) {
    if (isSweeping && thread.task.readRunnable()) {
      sample(thread);
      if (thread.isBusy(System.nanoTime())) {
        thread.startNow();
        sampling.poll(thread);
      }
    }
  }

  @Override
  public void exited(WatchedThread thread) {
    thread.end();
    events.threadExited(thread.pid, thread.tid, System.nanoTime());
  }

  private void sample(WatchedThread thread) {
    long now = System.nanoTime();
    boolean isSkipped = now - crowdedUntil < 0 && !thread.task.waits().isOnCpu();
    int due = isSkipped ? 0 : weights.due();
    if (due > 0) {
      int count = sampling.take(thread, due, inSystemCall);
      if (count == 0 && System.nanoTime() - now > SLOW_SUSPENSION_NANOS) {
        crowdedUntil = System.nanoTime() + CROWDED_NANOS;
      }
      weights.noteSampled(thread.refused ? due : count);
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

  private int allowInSystemCall(int due) {
    return weights.allowInSystemCall(
        due, systemNanos() - systemNanosAtStart - process.explainedSystemNanos);
  }

  private long systemNanos() {
    return process.files.stat().map(Stat::systemNanos).orElse(0L);
  }
}
