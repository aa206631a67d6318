package dev.jfathom.recorder.perf.limit;

import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.perf.EventSwitch;
import dev.jfathom.linux.perf.RingSet;
import dev.jfathom.linux.process.CpuClock;
import dev.jfathom.linux.process.Scheduling;
import dev.jfathom.recorder.source.Lane;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;

/**
 * Switches events on and off as a {@link RateLimit} says, and passes on the hits inside its
 * windows. It needs a thread of its own: a window must close on time while the recording's thread
 * is busy.
 */
final class RateLimiter implements SampleSink {
  /** What the rate limiter asks of the owner of the events, always with the lock held. */
  interface Owner {
    boolean isTarget(int pid);

    /** Whether a hit comes from a calibration breakpoint; see {@link ShortGaps}. */
    boolean isCalibration(StackSnapshot hit);

    /** Does the upkeep between cycles, and returns whether that left the events off for a while. */
    boolean maintain();
  }

  /** The longest single wait while the lock is held. */
  private static final long STEP_NANOS = 20_000_000;

  /** Which hits are kept. */
  private enum Phase {
    CLOSED,
    OPEN,
    WINDOW
  }

  private final RingSet rings;
  private final Lock lock;
  private final Lane lane;
  private final Owner owner;
  private final HitObserver observer;
  private final Window window;
  private final RateLimit limit = new RateLimit();
  private final AtomicLong dropped = new AtomicLong();
  private volatile boolean stopped;
  private Phase phase = Phase.OPEN;
  private long phaseStart = Long.MIN_VALUE;
  private boolean muted;
  private long lost;
  private long lostByEvents;
  private boolean overflowed;

  /** Earlier cycles cover all time before this moment. */
  private long accountedNanos;

  // The state of the present cycle. Calibration hits count as records, but not as hits.
  private double openScale = 1;
  private long switchedNanos;
  private long records;
  private long receivedHits;
  private long missedHits;
  private int ownCpu;
  private long cpuReleasedNanos = Long.MIN_VALUE;

  // Totals over all cycles.
  private volatile double duty = 1;
  private volatile double doubt;
  private long totalNanos;
  private long watchedNanos;
  private double openHits;

  /** The lock guards the rings and their events. */
  RateLimiter(
      RingSet rings, Lock lock, Lane lane, Owner owner, HitObserver observer, Window window) {
    this.rings = rings;
    this.lock = lock;
    this.lane = lane;
    this.owner = owner;
    this.observer = observer;
    this.window = window;
  }

  /** Returns soon after {@link #stop}, with the rings drained. */
  void run() {
    Scheduling.wakePromptly();
    accountedNanos = System.nanoTime();
    lock.lock();
    try {
      do {
        if (limit.isOpen()) {
          openCycle();
        } else {
          limitedCycle();
        }
        if (!stopped && owner.maintain()) {
          phase = Phase.CLOSED;
        }
      } while (!stopped);
    } finally {
      lock.unlock();
    }
  }

  void stop() {
    stopped = true;
  }

  boolean isStopped() {
    return stopped;
  }

  /** The hits for which the queue had no room. */
  long dropped() {
    return dropped.get();
  }

  /** The share of the time so far that lay in windows. */
  double duty() {
    return duty;
  }

  /** The relative error that tight loops may cause in the sum of all scales. */
  double doubt() {
    return doubt;
  }

  /** Whether events are being switched off between windows. The caller must hold the lock. */
  boolean isLimiting() {
    return !limit.isOpen();
  }

  /** Whether the events are switched off now. The caller must hold the lock. */
  boolean isMuted() {
    return muted;
  }

  /**
   * A cycle in which every hit is kept. Its hits are scaled up to cover any time missed before it.
   */
  private void openCycle() {
    long opened = accountedNanos;
    if (phase != Phase.OPEN) {
      stayClosedUntil(accountedNanos);
      // Unmute twice: an event that is inherited during one pass can stay muted, and no later
      // window would unmute it.
      rings.eventSwitch().unmute();
      phaseStart = System.nanoTime();
      setMuted(false);
      phase = Phase.OPEN;
      opened = Math.max(phaseStart, accountedNanos);
    }
    openScale = 1 + (double) (opened - accountedNanos) / limit.windowNanos();
    long end = opened + limit.windowNanos();
    window.open(opened, 0);
    long now;
    do {
      step(end);
      now = System.nanoTime();
    } while (now < end && receivedHits + missedHits <= limit.allowance() && !stopped);
    if (stopped) {
      collect();
    }
    window.learn();
    finishCycle(now, now - opened, receivedHits + missedHits);
  }

  private void limitedCycle() {
    long length = limit.windowNanos();
    long closedNanos = limit.cycleNanos() - length;
    long before = ThreadLocalRandom.current().nextLong(closedNanos + 1);
    stayClosedUntil(accountedNanos + before);
    if (stopped) {
      return;
    }
    long end;
    long closed;
    synchronized (lane) {
      phaseStart = System.nanoTime();
      setMuted(false);
      phase = Phase.WINDOW;
      overflowed = false;
      window.open(phaseStart, length);
      awaitFirstHits();
      collect();
      while (System.nanoTime() < window.endNanos() && !isWindowOver()) {
        await(window.endNanos());
        collect();
      }
      closed = System.nanoTime();
      setMuted(true);
      collect();
      phase = Phase.CLOSED;
      // If we are late, the cycle is longer than planned, and the window covers that time too.
      end = Math.max(closed, phaseStart + limit.cycleNanos() - before);
      window.close(closed, end - accountedNanos);
      for (int hit = 0; hit < window.hits(); hit++) {
        lane.weighNext(window.scale(hit), phaseStart);
      }
    }
    finishCycle(end, Math.min(length, closed - phaseStart), window.counted());
  }

  /**
   * A thread that shares our CPU cannot run until we have gone to sleep. If that delay counted as
   * its own time, a tight loop would seem to start only after the window has opened.
   */
  private void awaitFirstHits() {
    ownCpu = Scheduling.currentCpu();
    long usedNanos = CpuClock.ofThisThread();
    long now = System.nanoTime();
    await(window.endNanos());
    cpuReleasedNanos = now + CpuClock.ofThisThread() - usedNanos;
  }

  /** When the latest sample's thread could first have had a hit in this window. */
  private long earliestHitNanos() {
    EventSwitch events = rings.eventSwitch();
    return events.lastCpu() == ownCpu
        ? Math.max(events.lastUnmutedNanos(), cpuReleasedNanos)
        : events.lastUnmutedNanos();
  }

  private boolean isWindowOver() {
    return stopped || overflowed || window.hits() > limit.allowance();
  }

  private void finishCycle(long endNanos, long seenNanos, long seenHits) {
    long elapsed = endNanos - accountedNanos;
    accountedNanos = endNanos;
    totalNanos += elapsed;
    watchedNanos += seenNanos;
    duty = (double) watchedNanos / Math.max(1, totalNanos);
    doubt = window.doubt() / Math.max(1, window.weighed() + openHits);
    limit.plan(elapsed, seenNanos, seenHits, receivedHits + missedHits, switchedNanos);
    receivedHits = 0;
    missedHits = 0;
    switchedNanos = 0;
  }

  private void stayClosedUntil(long deadline) {
    phase = Phase.CLOSED;
    setMuted(true);
    while (System.nanoTime() < deadline && !stopped) {
      step(deadline);
      rings.eventSwitch().muteStragglers();
    }
  }

  private void setMuted(boolean wanted) {
    if (muted != wanted) {
      muted = wanted;
      long start = CpuClock.ofThisThread();
      if (wanted) {
        rings.eventSwitch().mute();
      } else {
        rings.eventSwitch().unmute();
      }
      switchedNanos += CpuClock.ofThisThread() - start;
    }
  }

  /** Gives the observer and other threads a turn, waits, and collects. */
  private void step(long deadline) {
    long nanos = Math.min(STEP_NANOS, observer.poll());
    lock.unlock();
    if (rings.isEmpty()) {
      LockSupport.parkNanos(Math.min(nanos, deadline - System.nanoTime()));
      nanos = 0;
    }
    lock.lock();
    await(Math.min(deadline, System.nanoTime() + nanos));
    collect();
  }

  private void await(long deadline) {
    rings.await(Math.clamp(deadline - System.nanoTime(), 0, STEP_NANOS));
  }

  /** Drains the rings. In an open cycle, the recorded hits are scaled up to cover any lost ones. */
  private void collect() {
    if (!rings.noteHeads()) {
      return;
    }
    boolean crowded = rings.isCrowded();
    long hitsBefore = receivedHits;
    records = 0;
    synchronized (lane) {
      rings.drain(this);
      lostByEvents += crowded ? rings.eventSwitch().takeLost() : 0;
      long missed = Math.max(0, Math.max(lostByEvents + rings.lostCopies(), rings.lost()) - lost);
      lost += missed;
      long hits = receivedHits - hitsBefore;
      missedHits += missed * hits / Math.max(1, records);
      if (phase == Phase.OPEN) {
        double scale = openScale * (1 + (double) missed / Math.max(1, records));
        openHits += scale * hits;
        lane.weighRemaining(scale);
        if (missed > 0) {
          window.learn();
          window.open(accountedNanos, 0);
        }
      } else if (phase == Phase.WINDOW && missed > 0 && crowded) {
        overflowed = true;
        window.overflowed();
      }
    }
    rings.forgetThreads();
  }

  @Override
  public void sample(Sample sample) {
    StackSnapshot snapshot = sample.snapshot();
    records++;
    long time = snapshot.timeNanos();
    boolean isKept = phase != Phase.CLOSED && time >= phaseStart && owner.isTarget(snapshot.pid());
    if (owner.isCalibration(snapshot)) {
      if (isKept) {
        window.calibrationHit(snapshot.tid(), time);
      }
      return;
    }
    receivedHits++;
    if (isKept && lane.isFull()) {
      dropped.incrementAndGet();
    } else if (isKept) {
      lane.addUnweighed(sample);
      long leastGap = observer.observe(snapshot);
      window.hit(snapshot.tid(), time, earliestHitNanos(), leastGap);
    }
  }
}
