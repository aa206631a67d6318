package dev.jfathom.recorder.perf.phase;

import dev.jfathom.linux.perf.EventSource.Inheritance;
import dev.jfathom.linux.perf.PerfEvent;
import dev.jfathom.linux.perf.PerfException;
import java.util.ArrayList;
import java.util.List;

/**
 * The phase timers that a thread, the parent, passes on to the threads that it starts. A copy keeps
 * the period that it was created with, so the parent's period is drawn again between thread starts
 * ("births"). Closing these timers ends all their copies.
 */
final class InheritedTimers {
  /**
   * The shortest time between two draws of the period. Threads that inherit the same period are
   * sampled alike, so redraws follow the rate of births.
   */
  private static final long MIN_REDRAW_NANOS = 4_000_000;

  private static final long MAX_REDRAW_NANOS = 60_000_000;
  private static final long UNUSED_NANOS = 30_000_000_000L;

  /** Births that are closer than this on average are a burst, as when a pool starts. */
  private static final long BURST_GAP_NANOS = MIN_REDRAW_NANOS / 4;

  /** How many births the time between births is averaged over. */
  private static final int REMEMBERED_BIRTHS = 4;

  /**
   * How many discarded samples of the parent are tolerated for each birth. The timers also fire on
   * the parent, which has no use for them.
   */
  private static final int PARENT_SAMPLES_PER_BIRTH = 50;

  private static final int MAX_PARENT_SAMPLES = 500;

  private final TimerPool pool;
  private final Phases phases = new Phases();
  private final PerfEvent anchor;
  private final List<Timer> timers = new ArrayList<>();
  private final long openedNanos;
  private long closedNanos = Long.MAX_VALUE;
  private long lastBirthNanos;
  private long birthGapNanos = MIN_REDRAW_NANOS;
  private long nextDrawNanos;
  private boolean hadBurst;
  private int parentSamplesLeft = PARENT_SAMPLES_PER_BIRTH;

  /** Set when an inherited copy has caused a long-lived thread too many discarded samples. */
  boolean hasCostlyCopy;

  InheritedTimers(TimerPool pool, int parentTid, Inheritance inheritance) throws PerfException {
    this.pool = pool;
    anchor = pool.clock.openAnchor(parentTid);
    long interval = pool.clock.periodNanos();
    try {
      for (int cpu = 0; cpu < pool.cpus(); cpu++) {
        timers.add(pool.open(parentTid, cpu, interval, periodOn(cpu), inheritance));
      }
    } catch (PerfException refusal) {
      close();
      throw refusal;
    }
    timers.forEach(timer -> timer.event().enable());
    openedNanos = System.nanoTime();
    lastBirthNanos = openedNanos;
    nextDrawNanos = openedNanos + MIN_REDRAW_NANOS;
  }

  /** Whether the timers were open at this time, so that new threads got copies and copies ran. */
  boolean wereOpenAt(long timeNanos) {
    return openedNanos <= timeNanos && timeNanos < closedNanos;
  }

  boolean isClosed() {
    return closedNanos != Long.MAX_VALUE;
  }

  boolean contains(Timer timer) {
    return timers.get(timer.cpuIndex()).id() == timer.id();
  }

  void noteBirth(long timeNanos) {
    long gap = Math.clamp(timeNanos - lastBirthNanos, 0, 2 * MAX_REDRAW_NANOS);
    birthGapNanos += (gap - birthGapNanos) / REMEMBERED_BIRTHS;
    lastBirthNanos = timeNanos;
    hadBurst |= birthGapNanos < BURST_GAP_NANOS;
    parentSamplesLeft = Math.min(MAX_PARENT_SAMPLES, parentSamplesLeft + PARENT_SAMPLES_PER_BIRTH);
  }

  /**
   * Returns true once for each burst of births, when it has ended. Its threads share a few periods,
   * so they would be sampled all together or not at all.
   */
  boolean takeEndedBurst(long nowNanos) {
    boolean hasEnded = hadBurst && nowNanos - lastBirthNanos > MAX_REDRAW_NANOS;
    hadBurst &= !hasEnded;
    return hasEnded;
  }

  void noteParentSample() {
    parentSamplesLeft--;
  }

  /** Whether births have stopped, or are too few to be worth what the timers cost the parent. */
  boolean areUnneeded(long nowNanos) {
    return parentSamplesLeft < 0 || nowNanos - lastBirthNanos > UNUSED_NANOS;
  }

  /**
   * Draws new periods if that is due, and returns the time until it is due again. The moment must
   * not depend on what the timers report, or short periods would last less than long ones.
   */
  long redraw(long nowNanos) {
    if (nowNanos - nextDrawNanos >= 0) {
      phases.advance();
      for (int cpu = 0; cpu < timers.size(); cpu++) {
        timers.get(cpu).event().setPeriod(periodOn(cpu));
      }
      long sinceBirth = nowNanos - lastBirthNanos;
      long gap = sinceBirth > 2 * MAX_REDRAW_NANOS ? sinceBirth : birthGapNanos;
      nextDrawNanos = nowNanos + Math.clamp(gap, MIN_REDRAW_NANOS, MAX_REDRAW_NANOS);
    }
    return nextDrawNanos - nowNanos;
  }

  void close() {
    closedNanos = System.nanoTime();
    timers.forEach(pool::close);
    anchor.close();
  }

  private long periodOn(int cpu) {
    return phases.periodNanos(pool.clock.periodNanos(), cpu, pool.cpus());
  }
}
