package dev.jfathom.recorder.suspend;

/**
 * Decides how many samples a thread is worth when a look finds it runnable.
 *
 * <p>Looks come at random moments, so one that finds the thread on a CPU is worth the time since
 * the one before. That is fair to every phase of the thread. What chance leaves between its samples
 * and its CPU clock is then made up slowly, which is fair to every thread. Making it up at once
 * would favour whatever the thread does first after a sleep.
 *
 * <p>A thread that competes for a CPU and hardly sleeps is mostly found queued, for spells that say
 * nothing about its work. A look at it is worth the CPU time that it has used since the last one.
 */
final class SampleWeights {
  /** A difference is made up over this many periods, and no fewer than ten scheduler ticks. */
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
  private long unpaidNanos;
  private long paidSystemNanos;
  private double recentCpu = 1;
  private double recentRunnable = 1;
  private double recentElapsed = 1;
  private long readAtNanos = System.nanoTime();
  private long lastUsedNanos;
  private long heldNanos;

  /** The part of a sample that is left over from the last look. */
  private double fraction;

  /** The phase, from 0 to 1, is random so that rounding favours no thread. */
  SampleWeights(long periodNanos, double phase) {
    this.periodNanos = periodNanos;
    settlingNanos = (double) Math.max(SETTLING_PERIODS * periodNanos, SETTLING_NANOS);
    fraction = phase;
  }

  /** Leaves out what the thread did before these readings. */
  void startAt(long cpuNanos, long queuedNanos, long systemNanos) {
    this.cpuNanos = cpuNanos;
    this.queuedNanos = queuedNanos;
    paidSystemNanos = systemNanos;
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
    unpaidNanos += used;
    return used;
  }

  /** The samples due at a look that comes so long after the one before. */
  int due(long gapNanos) {
    double ran = (double) (competes() ? lastUsedNanos : Math.max(0, gapNanos - heldNanos));
    double backlog = unpaidNanos - (competes() ? ran + fraction * periodNanos : 0);
    heldNanos = 0;
    double correction = backlog * Math.min(1, Math.max(ran, (double) periodNanos) / settlingNanos);
    fraction += Math.max(0, ran + correction) / periodNanos;
    int count = (int) fraction;
    fraction -= count;
    return count;
  }

  /**
   * How many of the due samples a system call may have. A thread that has been woken and waits for
   * a CPU is found in one too, so they get no more than the kernel has charged as system time.
   */
  int allowInSystemCall(int count, long systemNanos) {
    int allowed = Math.clamp((systemNanos - paidSystemNanos) / periodNanos, 0, count);
    paidSystemNanos += allowed * periodNanos;
    fraction += competes() ? count - allowed : 0;
    return allowed;
  }

  /** Returns the CPU time that still lacks samples, and forgets it. */
  long takeUnpaid() {
    long unpaid = unpaidNanos;
    unpaidNanos = 0;
    return unpaid;
  }

  /** Adds samples that the thread's clocks will not show. */
  void owe(int count) {
    unpaidNanos += count * periodNanos;
  }

  /** The thread got these samples, by a hold in which it could not run. */
  void pay(int count, long heldNanos) {
    unpaidNanos -= count * periodNanos;
    this.heldNanos = heldNanos;
  }

  /** Whether a snapshot counts even if the thread was queued for a CPU. */
  boolean competes() {
    return recentRunnable > COMPETING_SHARE * recentElapsed
        && recentCpu < COMPETING_SHARE * recentRunnable;
  }
}
