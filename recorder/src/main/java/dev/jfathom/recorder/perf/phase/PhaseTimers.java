package dev.jfathom.recorder.perf.phase;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.linux.perf.EventSource.Inheritance;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.SampleFilter;
import dev.jfathom.linux.proc.ProcessFiles;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives every thread of a target its phase timers, as threads come and go. */
public final class PhaseTimers implements SampleFilter, AutoCloseable {
  /**
   * No timers are opened if the budget covers less than this share of those needed, since single
   * samples would weigh too much.
   */
  private static final double MIN_SHARE = 1.0 / 16;

  /**
   * The most timers that are opened for threads to inherit, since each costs a system call whenever
   * its period is drawn.
   */
  private static final int MAX_INHERITED_TIMERS = 512;

  private static final long SWEEP_NANOS = 1_000_000_000;

  private final TimerPool pool;
  private final RequestedSamples requested;
  private final int onlyPid;
  private final Phases phases = new Phases();
  private final IntObjectHashMap<TimedThread> threads = new IntObjectHashMap<>();

  /** A parent's latest timers. Closed ones stay until their threads' records have been drained. */
  private final IntObjectHashMap<InheritedTimers> byParent = new IntObjectHashMap<>();

  private final List<InheritedTimers> inherited = new ArrayList<>();

  // Work that was found during the present drain, and is done after it.
  private final IntArrayList lackingTimers = new IntArrayList();
  private final IntIntHashMap pidOfNewParent = new IntIntHashMap();
  private final List<TimedThread> fired = new ArrayList<>();

  private boolean enabled;
  private boolean mayHaveMissedExits;
  private long nextSweepNanos = System.nanoTime();

  /**
   * Opens the timers of the threads that exist.
   *
   * @param onlyPid 0 for a launch, where every process belongs to the target
   */
  public PhaseTimers(TimerPool pool, int onlyPid, int[] existing) {
    this.pool = pool;
    requested = new RequestedSamples(pool);
    this.onlyPid = onlyPid;
    double share = shareFor(existing.length);
    for (int tid : existing) {
      TimedThread thread = new TimedThread(pool, onlyPid, tid, null);
      threads.put(tid, thread);
      if (share > 0) {
        thread.openOwn(phases, share);
      }
    }
  }

  public void enable() {
    enabled = true;
    for (var thread : threads.values()) {
      thread.value.enableOwn();
    }
  }

  /** Disables the timers permanently. The samples that are in the rings can still be drained. */
  public void disable() {
    enabled = false;
    for (var thread : threads.values()) {
      thread.value.disableOwn();
    }
    while (!inherited.isEmpty()) {
      inherited.removeLast().close();
    }
  }

  /** Draws the periods that are due, and returns the time until the next are. */
  public long redrawPeriods() {
    long soonest = Long.MAX_VALUE;
    long now = System.nanoTime();
    for (int i = 0; i < inherited.size(); i++) {
      soonest = Math.min(soonest, inherited.get(i).redraw(now));
    }
    return soonest;
  }

  /** Asks for one extra sample of a thread that has just been seen on this CPU. */
  public void requestSample(int tid, int cpu) {
    requested.request(tid, cpu);
  }

  /** Acts on what a drain has shown, which took all records from before the given time. */
  public void afterDrain(long startNanos, boolean recordsWereLost) {
    pool.afterDrain();
    requested.closeBefore(startNanos);
    mayHaveMissedExits |= recordsWereLost;
    if (enabled) {
      long now = System.nanoTime();
      for (int i = 0; i < fired.size(); i++) {
        fired.get(i).lengthenPeriods();
      }
      if (mayHaveMissedExits && now - nextSweepNanos >= 0) {
        forgetExited(now);
      }
      reviewInherited(now);
      redrawPeriods();
      giveOwnTimers();
    }
    fired.clear();
  }

  @Override
  public void close() {
    disable();
    requested.closeBefore(Long.MAX_VALUE);
    for (var thread : threads.values()) {
      thread.value.closeOwn();
    }
  }

  @Override
  public Kind kindOf(long eventId) {
    Timer timer = pool.find(eventId);
    return timer == null ? Kind.ORDINARY : timer.kind();
  }

  @Override
  public boolean keepsOrdinary(int tid, int cpu, long timeNanos) {
    TimedThread thread = threads.get(tid);
    return thread == null || thread.keepsOrdinary(pool.indexOf(cpu), timeNanos);
  }

  @Override
  public boolean keepsTimed(
      int tid, long eventId, long periodNanos, long cpuNanos, long timeNanos) {
    if (requested.contains(eventId)) {
      return requested.isPrompt(eventId, timeNanos);
    }
    Timer timer = pool.find(eventId);
    TimedThread thread = threads.get(tid);
    InheritedTimers passedOn = byParent.get(tid);
    if (timer != null && passedOn != null && passedOn.contains(timer)) {
      passedOn.noteParentSample();
      return false;
    }
    if (timer == null || thread == null) {
      return false;
    }
    if (fired.isEmpty() || fired.getLast().tid != tid) {
      fired.add(thread);
    }
    return thread.keepsTimed(timer, periodNanos, cpuNanos, timeNanos);
  }

  @Override
  public int weightOf(long eventId) {
    return requested.contains(eventId) ? 0 : 1;
  }

  @Override
  public void threadStarted(int pid, int tid, int parentPid, int parentTid, long timeNanos) {
    // A parent with several ordinary events reports each birth several times.
    TimedThread known = threads.get(tid);
    if ((onlyPid != 0 && pid != onlyPid) || (known != null && !mayHaveMissedExits)) {
      return;
    }
    threadExited(tid);
    InheritedTimers timers = inheritedFrom(parentTid, timeNanos);
    threads.put(tid, new TimedThread(pool, pid, tid, timers));
    if (timers == null || timers.isClosed()) {
      lackingTimers.add(tid);
      pidOfNewParent.put(parentTid, parentPid);
    } else {
      timers.noteBirth(timeNanos);
    }
  }

  /**
   * Leaves the timers that the thread passed on open, since closing them would end their copies.
   */
  @Override
  public void threadExited(int tid) {
    byParent.remove(tid);
    pidOfNewParent.remove(tid);
    TimedThread thread = threads.remove(tid);
    if (thread != null) {
      thread.closeOwn();
    }
  }

  /** The timers of which a thread got copies from its parent at its birth. */
  private @Nullable InheritedTimers inheritedFrom(int parentTid, long birthNanos) {
    InheritedTimers own = byParent.get(parentTid);
    if (own != null && own.wereOpenAt(birthNanos)) {
      return own;
    }
    TimedThread parent = threads.get(parentTid);
    InheritedTimers copies = parent == null ? null : parent.inherited;
    return copies != null && copies.wereOpenAt(birthNanos) ? copies : null;
  }

  private void reviewInherited(long now) {
    for (int i = inherited.size() - 1; i >= 0; i--) {
      InheritedTimers timers = inherited.get(i);
      if (timers.hasCostlyCopy || timers.areUnneeded(now)) {
        inherited.remove(i).close();
      }
      if (timers.isClosed() || timers.takeEndedBurst(now)) {
        for (var thread : threads.values()) {
          if (timers.equals(thread.value.inherited) && !thread.value.hasOwn()) {
            lackingTimers.add(thread.value.tid);
          }
        }
      }
    }
    if (!pidOfNewParent.isEmpty()) {
      for (var parent : pidOfNewParent) {
        passTimersOn(parent.value, parent.key);
      }
      pidOfNewParent.clear();
    }
  }

  private void passTimersOn(int pid, int tid) {
    if (inheritedFrom(tid, System.nanoTime()) != null
        || shareFor(1) < 1
        || inherited.size() * pool.cpus() >= MAX_INHERITED_TIMERS
        || !exists(pid, tid)) {
      return;
    }
    try {
      Inheritance inheritance = onlyPid == 0 ? Inheritance.DESCENDANTS : Inheritance.THREADS;
      inherited.add(new InheritedTimers(pool, tid, inheritance));
      byParent.put(tid, inherited.getLast());
    } catch (PerfException _) {
      // The parent has exited, or is not ours to sample. Its threads have the ordinary events.
    }
  }

  private void giveOwnTimers() {
    double share = shareFor(lackingTimers.size());
    for (int i = 0; i < lackingTimers.size() && share > 0; i++) {
      TimedThread thread = threads.get(lackingTimers.get(i));
      if (thread != null && !thread.hasOwn() && exists(thread.pid, thread.tid)) {
        thread.openOwn(phases, share);
        thread.enableOwn();
      }
    }
    lackingTimers.clear();
  }

  /**
   * The share of their CPUs on which this many threads can have timers; 0 if they get none. Some
   * descriptors are left for the threads that come later.
   */
  private double shareFor(int newThreads) {
    double share = Math.min(1, 0.75 * pool.freeDescriptors() / newThreads / pool.cpus());
    boolean isUseful = share * pool.clock.periodNanos() >= 2 * Phases.MIN_PERIOD_NANOS;
    return share >= MIN_SHARE && isUseful ? share : 0;
  }

  private void forgetExited(long now) {
    mayHaveMissedExits = false;
    nextSweepNanos = now + SWEEP_NANOS;
    for (int tid : threads.keys().toArray()) {
      if (!exists(threads.get(tid).pid, tid)) {
        threadExited(tid);
      }
    }
  }

  /**
   * Checks that the id has not been reused, since an event must never be opened on another process.
   */
  private static boolean exists(int pid, int tid) {
    return new ProcessFiles(pid).comm(tid).isPresent();
  }
}
