package dev.jfathom.recorder;

import dev.jfathom.recorder.collect.Collector;
import dev.jfathom.recorder.source.Backlog;

/**
 * Decides the time between drains. Frames must be named before their code is freed, so that time
 * cannot be long. But each drain starts with cold CPU caches and checks the same cached frames
 * again, so fewer and larger drains cost much less.
 */
final class Pace {
  static final long URGENT_NANOS = 1_000_000;

  /**
   * The wait between drains for a recently launched command. It is short, since whatever has not
   * been read from the command is lost when it exits.
   */
  static final long LAUNCHED_NANOS = 20_000_000;

  static final long USUAL_NANOS = 60_000_000;

  /** The time between drains while the samples keep showing frames that are already known. */
  static final long STEADY_NANOS = 240_000_000;

  /** The time between drains while the target does nothing. */
  static final long IDLE_NANOS = 5_000_000_000L;

  /**
   * The longest sleep while the target does nothing. A sample ends it, but the target's exit does
   * not.
   */
  static final long SLEEP_NANOS = 500_000_000;

  /** Drains are urgent for this long at the start, to find threads that need suspending early. */
  static final long OPENING_NANOS = 100_000_000;

  /** A launched command counts as young for this long. */
  static final long YOUTH_NANOS = 30_000_000_000L;

  /** A recording is steady once it has gone this long without a sign of change. */
  static final long SETTLING_NANOS = 5_000_000_000L;

  /**
   * The target counts as changing if a drain finds more than one new frame for every this many
   * walks.
   */
  private static final int WALKS_PER_NEW_FRAME = 4;

  /** Up to this many new frames in one drain never count as a change, however few walks it had. */
  private static final int FEW_FRAMES = 4;

  private final boolean isLaunched;
  private long elapsedNanos;
  private long changedNanos;
  private boolean isUrgent;
  private Collector.Totals last = new Collector.Totals(0, 0, 0);

  Pace(boolean isLaunched) {
    this.isLaunched = isLaunched;
  }

  /** Takes the outcome of a drain, and the time since the start of the recording. */
  void drained(long elapsedNanos, boolean isUrgent, Collector.Totals totals) {
    this.elapsedNanos = elapsedNanos;
    this.isUrgent = isUrgent || elapsedNanos < OPENING_NANOS;
    long tolerated = FEW_FRAMES + (totals.walks() - last.walks()) / WALKS_PER_NEW_FRAME;
    if (isUrgent || totals.stale() > last.stale() || totals.frames() - last.frames() > tolerated) {
      changedNanos = elapsedNanos;
    }
    last = totals;
  }

  /** How long to wait before looking at the backlog. */
  long stepNanos() {
    if (isUrgent) {
      return URGENT_NANOS;
    }
    return isYoung() ? LAUNCHED_NANOS : USUAL_NANOS;
  }

  /** How long after the last drain the next is due; 0 if it is due after one step. */
  long patienceNanos(Backlog backlog) {
    return switch (backlog) {
      case NOTHING -> isUrgent ? 0 : IDLE_NANOS;
      case SAMPLES -> isYoung() || elapsedNanos - changedNanos < SETTLING_NANOS ? 0 : STEADY_NANOS;
      case URGENT -> 0;
    };
  }

  /** Whether to sleep until the next sample, when there has been none for this long. */
  boolean allowsSleep(long quietNanos) {
    return quietNanos >= STEADY_NANOS && !isUrgent && !isYoung();
  }

  private boolean isYoung() {
    return isLaunched && elapsedNanos < YOUTH_NANOS;
  }
}
