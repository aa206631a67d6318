package dev.jfathom.recorder.suspend;

/**
 * Decides how many samples a thread is worth when a poll finds it runnable.
 *
 * <p>Polls come at random moments, so one that finds the thread on a CPU is worth the time since
 * the previous poll. That is unbiased across the thread's phases. The random difference between its
 * samples and its CPU clock is then corrected slowly, so that each thread's total is right.
 * Correcting it at once would favour whatever the thread does first after a sleep.
 *
 * <p>A thread that competes for a CPU and hardly sleeps is mostly found queued, for periods that
 * say nothing about its work. A poll of such a thread is worth the CPU time that it has used since
 * the last one.
 */
final class SampleWeights {
  /**
   * A difference between the samples and the CPU clock is made up over this many periods, and no
   * fewer than ten scheduler ticks.
   */
  private static final int SETTLING_PERIODS = 8;

  private static final long SETTLING_NANOS = 40_000_000;

  /** How much runnable time the queued share is averaged over. */
  private static final double MEMORY_NANOS = 100e6;

  /** A thread competes if it is runnable for more, and runs for less, than this share. */
  private static final double COMPETING_SHARE = 0.9;

  private final long periodNanos;
  private final double settlingNanos;
  private long cpuNanos;
  private long queuedNanos;
  private long unsampledNanos;
  private long sampledSystemNanos;
  private double recentCpu = 1;
  private double recentRunnable = 1;
  private double recentElapsed = 1;
  private long readAtNanos = System.nanoTime();
  private long lastUsedNanos;
  private long suspendedNanos;

  /** The part of a sample that is left over from the last poll. */
  private double fraction;

  /**
   * {@code phase} is the initial fraction of a sample, from 0 to 1. It is random so that rounding
   * favours no thread.
   */
  SampleWeights(long periodNanos, double phase) {
    this.periodNanos = periodNanos;
    settlingNanos = (double) Math.max(SETTLING_PERIODS * periodNanos, SETTLING_NANOS);
    fraction = phase;
  }

  /** Leaves out what the thread did before these readings. */
  void startAt(long cpuNanos, long queuedNanos, long systemNanos) {
    this.cpuNanos = cpuNanos;
    this.queuedNanos = queuedNanos;
    sampledSystemNanos = systemNanos;
  }

  /** Takes new readings of the thread's clocks, and returns the CPU time used since the last. */
  long advance(long cpuNanos, long queuedNanos) {
    long used = Math.max(0, cpuNanos - this.cpuNanos);
    long runnable = used + Math.max(0, queuedNanos - this.queuedNanos);
    this.cpuNanos = cpuNanos;
    this.queuedNanos = queuedNanos;
    long elapsed = System.nanoTime() - readAtNanos;
    readAtNanos += elapsed;
    lastUsedNanos = used;
    double kept = MEMORY_NANOS / (MEMORY_NANOS + runnable);
    recentElapsed = recentElapsed * kept + elapsed;
    recentCpu = recentCpu * kept + used;
    recentRunnable = recentRunnable * kept + runnable;
    unsampledNanos += used;
    return used;
  }

  /** The samples due at a poll that comes {@code gapNanos} after the previous one. */
  int due(long gapNanos) {
    double ran = (double) (competes() ? lastUsedNanos : Math.max(0, gapNanos - suspendedNanos));
    double deficit = unsampledNanos - (competes() ? ran + fraction * periodNanos : 0);
    suspendedNanos = 0;
    double correction = deficit * Math.min(1, Math.max(ran, (double) periodNanos) / settlingNanos);
    fraction += Math.max(0, ran + correction) / periodNanos;
    int count = (int) fraction;
    fraction -= count;
    return count;
  }

  /**
   * Limits the due samples of a thread that was found in a system call to the system time that the
   * kernel has charged. A thread that has been woken and waits for a CPU is found in one too.
   */
  int allowInSystemCall(int count, long systemNanos) {
    int allowed = Math.clamp((systemNanos - sampledSystemNanos) / periodNanos, 0, count);
    sampledSystemNanos += allowed * periodNanos;
    fraction += competes() ? count - allowed : 0;
    return allowed;
  }

  /** Returns the CPU time that still lacks samples, and forgets it. */
  long takeUnsampled() {
    long unsampled = unsampledNanos;
    unsampledNanos = 0;
    return unsampled;
  }

  /** Adds samples that the thread's clocks will not show. */
  void addMissed(int count) {
    unsampledNanos += count * periodNanos;
  }

  /** Notes that the thread got these samples, and how long it was suspended for them. */
  void noteSampled(int count, long suspendedNanos) {
    unsampledNanos -= count * periodNanos;
    this.suspendedNanos = suspendedNanos;
  }

  /** Whether a snapshot counts even if the thread was queued for a CPU. */
  boolean competes() {
    return recentRunnable > COMPETING_SHARE * recentElapsed
        && recentCpu < COMPETING_SHARE * recentRunnable;
  }
}
