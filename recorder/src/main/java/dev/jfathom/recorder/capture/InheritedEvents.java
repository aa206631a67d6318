package dev.jfathom.recorder.capture;

import com.carrotsearch.hppc.IntHashSet;
import dev.jfathom.linux.perf.PerfEvent;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.PerfRing;
import dev.jfathom.linux.perf.RingSet;
import dev.jfathom.linux.perf.TaskClock;
import dev.jfathom.linux.perf.TaskClock.Heirs;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.sys.Errno;
import java.util.ArrayList;
import java.util.List;

/**
 * An event for each thread and CPU, which new threads inherit, and a ring for each CPU. The kernel
 * allows no fewer: an inherited event must name its CPU to have a ring at all.
 */
final class InheritedEvents implements Coverage {
  /** A target that starts threads all the time never gives a listing with nothing new. */
  private static final int MAX_LISTINGS = 4;

  private final TaskClock clock;
  private final RingSet rings;
  private final Budget budget;
  private final int[] cpus;
  private final List<PerfRing> cpuRings = new ArrayList<>();
  private final List<PerfEvent> events = new ArrayList<>();
  private boolean startsAtExec;

  InheritedEvents(TaskClock clock, RingSet rings, Budget budget, int[] cpus) {
    this.clock = clock;
    this.rings = rings;
    this.budget = budget;
    this.cpus = cpus;
  }

  /** Counts the rings' owners too. */
  static long descriptorsFor(int threads, int cpus) {
    return (threads + 1L) * cpus;
  }

  /** Covers whatever a thread of ours goes on to launch. */
  void coverLaunch(int parentTid) throws PerfException {
    startsAtExec = true;
    mapRings();
    open(parentTid, Heirs.PROGRAMS);
  }

  /**
   * Covers a running process, or returns false if it has too many threads.
   *
   * <p>A thread that starts meanwhile inherits all, some or none of its parent's events, and
   * nothing tells which. So it gets its own as well, and the rings drop the samples that come
   * twice.
   */
  boolean cover(ProcessFiles process) throws PerfException {
    IntHashSet covered = new IntHashSet();
    for (int listing = 0; listing < MAX_LISTINGS; listing++) {
      IntHashSet fresh = IntHashSet.from(process.threads());
      fresh.removeAll(covered);
      if (descriptorsFor(covered.size() + fresh.size(), cpus.length) > budget.descriptors()) {
        return false;
      }
      if (cpuRings.isEmpty()) {
        mapRings();
      } else if (fresh.isEmpty()) {
        break;
      }
      for (int tid : fresh.toArray()) {
        open(tid, Heirs.THREADS);
      }
      covered.addAll(fresh);
    }
    return true;
  }

  @Override
  public void enable() {
    if (!startsAtExec) {
      // A copy that is being made during the first pass can miss it.
      events.forEach(PerfEvent::enable);
      events.forEach(PerfEvent::enable);
    }
  }

  @Override
  public void adjust(long samples) {}

  @Override
  public void disable() {
    events.forEach(PerfEvent::disable);
  }

  @Override
  public long lost() {
    long lost = 0;
    for (PerfEvent event : events) {
      lost += event.lost();
    }
    return lost;
  }

  @Override
  public void close() {
    events.forEach(PerfEvent::close);
    events.clear();
    unmapRings();
  }

  private void open(int tid, Heirs heirs) throws PerfException {
    try {
      for (int i = 0; i < cpus.length; i++) {
        events.add(clock.open(tid, cpus[i], heirs));
        events.getLast().writeTo(cpuRings.get(i));
      }
    } catch (PerfException refusal) {
      if (refusal.errno() != Errno.ESRCH) {
        throw refusal;
      }
    }
  }

  /** The user's other processes may hold part of the allowance, so a refusal halves the size. */
  private void mapRings() throws PerfException {
    for (int size = budget.ringSize(cpus.length, clock.periodNanos()); ; size /= 2) {
      try {
        for (int cpu : cpus) {
          cpuRings.add(rings.add(clock.openRingOwner(cpu), size));
        }
        return;
      } catch (PerfException refusal) {
        unmapRings();
        if (refusal.step() != PerfException.Step.MAP || size == Budget.MIN_RING) {
          throw refusal;
        }
      }
    }
  }

  private void unmapRings() {
    cpuRings.forEach(rings::remove);
    cpuRings.clear();
  }
}
