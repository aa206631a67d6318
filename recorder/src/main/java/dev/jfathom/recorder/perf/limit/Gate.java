package dev.jfathom.recorder.perf.limit;

import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.perf.RecordHandler;
import dev.jfathom.linux.perf.RingSet;
import dev.jfathom.linux.process.CpuClock;
import dev.jfathom.linux.process.Scheduling;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;

/**
 * Switches events on and off as a {@link RateLimit} says, and passes on the hits inside its
 * windows. It needs a thread of its own: a window must close on time while the walker is busy.
 */
final class Gate implements RecordHandler {
  /** The longest that the lock is held in waiting. */
  private static final long STEP_NANOS = 20_000_000;

  private final RingSet rings;
  private final Lock lock;
  private final HitQueue queue;
  private final IntPredicate isTarget;
  private final Runnable betweenCycles;
  private final RateLimit limit = new RateLimit();
  private volatile boolean stopped;
  private final AtomicLong totalNanos = new AtomicLong();
  private final AtomicLong totalSeenNanos = new AtomicLong();
  private final AtomicLong totalSeenHits = new AtomicLong();
  private long lost;
  private long lostByEvents;
  private boolean muted;
  private long switchedNanos;

  /** All time before this is stood for by earlier windows. */
  private long accountedNanos;

  private long windowStart = Long.MIN_VALUE;
  private long windowEnd = Long.MAX_VALUE;
  private double scale = 1;
  private long seenHits;
  private long allHits;

  /** The lock guards the rings and their events, and is held for both callbacks. */
  Gate(RingSet rings, Lock lock, HitQueue queue, IntPredicate isTarget, Runnable betweenCycles) {
    this.rings = rings;
    this.lock = lock;
    this.queue = queue;
    this.isTarget = isTarget;
    this.betweenCycles = betweenCycles;
  }

  /** Returns soon after {@link #stop}, with the rings drained. */
  void run() {
    Scheduling.wakePromptly();
    accountedNanos = System.nanoTime();
    lock.lock();
    try {
      do {
        cycle();
        betweenCycles.run();
      } while (!stopped);
    } finally {
      lock.unlock();
    }
  }

  void stop() {
    stopped = true;
  }

  /** The share of the time so far that lay in windows. */
  double duty() {
    return totalNanos.get() == 0 ? 1 : (double) totalSeenNanos.get() / totalNanos.get();
  }

  double hitsPerSecondSeen() {
    return totalSeenHits.get() * 1e9 / Math.max(1, totalSeenNanos.get());
  }

  /** Whether events are being switched. Call with the lock. */
  boolean isLimiting() {
    return !limit.isOpen();
  }

  private void cycle() {
    long start = accountedNanos;
    long closedNanos = limit.cycleNanos() - limit.windowNanos();
    long before = ThreadLocalRandom.current().nextLong(closedNanos + 1);
    if (muted || !limit.isOpen()) {
      stayClosedUntil(start + before);
      if (stopped) {
        return;
      }
    }
    openWindow(closedNanos - before);
    long opened = Math.max(start, windowStart);
    long now;
    do {
      step(windowEnd);
      now = System.nanoTime();
    } while (now < windowEnd && seenHits <= limit.allowance() && !stopped);
    if (limit.isOpen()) {
      windowEnd = now;
    } else {
      windowEnd = Math.min(now, windowEnd);
      setMuted(true);
      collect();
    }
    long seenNanos = windowEnd - opened;
    accountedNanos = start + (long) (scale * seenNanos);
    totalNanos.addAndGet(accountedNanos - start);
    totalSeenNanos.addAndGet(seenNanos);
    totalSeenHits.addAndGet(seenHits);
    limit.plan(accountedNanos - start, seenNanos, seenHits, allHits, switchedNanos);
    seenHits = 0;
    allHits = 0;
    switchedNanos = 0;
  }

  /** Our own lateness lengthens the cycle, so the window stands for that time too. */
  private void openWindow(long nanosAfter) {
    if (muted && limit.isOpen()) {
      // A copy that is being made during one pass can miss it, and no later window would mend that.
      rings.roster().unmute();
    }
    boolean continues = limit.isOpen() && !muted;
    setMuted(false);
    long now = System.nanoTime();
    windowStart = continues ? windowStart : now;
    windowEnd = now + limit.windowNanos();
    scale =
        continues
            ? 1
            : Math.max(1, (double) (windowEnd + nanosAfter - accountedNanos) / limit.windowNanos());
  }

  private void stayClosedUntil(long deadline) {
    setMuted(true);
    while (System.nanoTime() < deadline && !stopped) {
      step(deadline);
      rings.roster().muteStragglers();
    }
  }

  private void setMuted(boolean wanted) {
    if (muted != wanted) {
      muted = wanted;
      long start = CpuClock.ofThisThread();
      if (wanted) {
        rings.roster().mute();
      } else {
        rings.roster().unmute();
      }
      switchedNanos += CpuClock.ofThisThread() - start;
    }
  }

  /** Gives others a turn at the lock, unless that would keep a short window open. */
  private void step(long deadline) {
    if (muted || limit.isOpen()) {
      lock.unlock();
      lock.lock();
    }
    long nanos = Math.clamp(deadline - System.nanoTime(), 0, STEP_NANOS);
    if (rings.isEmpty()) {
      lock.unlock();
      LockSupport.parkNanos(nanos);
      lock.lock();
    } else {
      rings.await(nanos);
    }
    if (limit.isOpen() || System.nanoTime() < deadline) {
      collect();
    }
  }

  /** Hits that found a ring full are stood for by those that filled it. */
  private void collect() {
    if (!rings.noteHeads()) {
      return;
    }
    boolean crowded = rings.isCrowded();
    long seenBefore = seenHits;
    synchronized (queue) {
      rings.drain(this);
      lostByEvents += crowded ? rings.roster().takeLost() : 0;
      long missed = Math.max(0, Math.max(lostByEvents, rings.lost()) - lost);
      lost += missed;
      allHits += missed;
      seenHits += seenHits > seenBefore ? missed : 0;
      queue.weigh(scale * (seenHits - seenBefore));
    }
    rings.forgetThreads();
  }

  @Override
  public void sample(StackSnapshot snapshot, long[] kernelChain, int kernelDepth) {
    allHits++;
    long time = snapshot.timeNanos();
    boolean inWindow = time >= windowStart && (time <= windowEnd || limit.isOpen());
    if (inWindow && isTarget.test(snapshot.pid())) {
      seenHits++;
      queue.add(snapshot, kernelChain, kernelDepth);
    }
  }
}
