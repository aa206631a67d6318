package dev.jfathom.recorder.perf.coverage;

import com.carrotsearch.hppc.IntHashSet;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.linux.perf.EventSource.Inheritance;
import dev.jfathom.linux.perf.PerfEvent;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.RingSet;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.sys.Errno;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * An event for each thread and CPU, which new threads inherit, and a ring for each CPU. The kernel
 * allows no fewer: an inherited event must name its CPU to have a ring at all.
 */
public final class InheritedEvents implements Coverage {
  /**
   * The most times that the threads are listed, since a target that keeps starting threads has new
   * ones in every listing.
   */
  private static final int MAX_LISTINGS = 4;

  private final EventSource source;
  private final RingSet rings;
  private final Budget budget;
  private final CpuRings cpuRings;
  private final List<PerfEvent> events = new ArrayList<>();
  private boolean startsAtExec;

  public InheritedEvents(EventSource source, RingSet rings, Budget budget, int[] cpus) {
    this.source = source;
    this.rings = rings;
    this.budget = budget;
    cpuRings = new CpuRings(source, rings, budget, cpus);
  }

  public boolean fits(int threads) {
    return threads <= cpuRings.capacity();
  }

  public CpuRings cpuRings() {
    return cpuRings;
  }

  /** Covers whatever a thread of ours goes on to launch. */
  public void coverLaunch(int parentTid) throws PerfException {
    startsAtExec = true;
    open(parentTid, Inheritance.PROGRAMS, false);
  }

  /** Covers a running process; if it has too many threads, with a pool and a finding. */
  public Coverage coverOrPool(ProcessFiles process, Consumer<Finding> findings)
      throws PerfException {
    if (cover(process)) {
      return this;
    }
    close();
    BusyThreadPool pool =
        new BusyThreadPool(
            new ThreadSlots(source, rings, budget, cpuRings), source.periodNanos(), process);
    try {
      pool.fill();
    } catch (PerfException refusal) {
      pool.close();
      throw refusal;
    }
    int threads = process.threads().length;
    long needed = cpuRings.descriptorsFor(threads);
    findings.accept(
        Finding.of(
            new Detail.BusiestThreadsOnly(
                pool.capacity(),
                threads,
                cpuRings.cpus(),
                needed,
                budget.descriptors(),
                needed <= Budget.MAX_DESCRIPTORS)));
    return pool;
  }

  /**
   * Covers a running process, or returns false if it has too many threads.
   *
   * <p>A thread that starts meanwhile inherits all, some or none of its parent's events, and
   * nothing tells which. So it gets its own as well, and the rings drop the samples that come
   * twice.
   */
  private boolean cover(ProcessFiles process) throws PerfException {
    IntHashSet covered = new IntHashSet();
    for (int listing = 0; listing < MAX_LISTINGS; listing++) {
      IntHashSet fresh = IntHashSet.from(process.threads());
      fresh.removeAll(covered);
      if (!fits(covered.size() + fresh.size())) {
        return false;
      }
      if (fresh.isEmpty()) {
        break;
      }
      for (int tid : fresh.toArray()) {
        open(tid, Inheritance.THREADS, listing > 0);
      }
      covered.addAll(fresh);
    }
    return true;
  }

  @Override
  public void enable() {
    if (!startsAtExec) {
      // Twice, since an event that a new thread inherits during the first pass can stay disabled.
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
    cpuRings.unmap();
  }

  private void open(int tid, Inheritance inheritance, boolean isRelisting) throws PerfException {
    try {
      cpuRings.open(tid, inheritance, events);
    } catch (PerfException refusal) {
      // If the thread has inherited the breakpoints, it has no registers left for a second set.
      boolean mayHaveInherited = refusal.errno() == Errno.ENOSPC && isRelisting;
      if (refusal.errno() != Errno.ESRCH && !mayHaveInherited) {
        throw refusal;
      }
    }
  }
}
