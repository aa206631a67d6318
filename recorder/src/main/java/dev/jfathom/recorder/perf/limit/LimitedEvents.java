package dev.jfathom.recorder.perf.limit;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongHashSet;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.bpf.StackCopier;
import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.RingSet;
import dev.jfathom.linux.perf.Trigger;
import dev.jfathom.linux.proc.Host;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.Traps;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.perf.coverage.BusyThreadPool;
import dev.jfathom.recorder.perf.coverage.Coverage;
import dev.jfathom.recorder.perf.coverage.InheritedEvents;
import dev.jfathom.recorder.source.Lane;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Perf events that the target can fire at any rate, behind a {@link RateLimiter}. */
public final class LimitedEvents implements AutoCloseable {
  /**
   * The sampling period that is assumed for sizing the rings. It gives rings of 64 samples, which a
   * hot event fills in under a millisecond.
   */
  private static final long PERIOD_FOR_RINGS_NANOS = 2_000_000;

  /** Passed in place of a pid, for the launched command and its descendants. */
  private static final int LAUNCHED = 0;

  /**
   * Inherited events cost time at each switch even if their threads are idle, so after this many
   * new threads the events are opened again.
   */
  private static final int MANY_NEW_THREADS = 200;

  private static final long THREAD_CHECK_NANOS = 1_000_000_000;

  /** If the events were on for less than this share of the time, a finding says so. */
  private static final double NOTED_DUTY = 0.9;

  /** If tight loops make more than this share of the counts uncertain, a finding says so. */
  private static final double NOTED_DOUBT = 0.05;

  private record Covered(
      Coverage coverage, List<Trigger> triggers, LongHashSet calibrations, int threads) {}

  private final String name;
  private final Budget budget;
  private final int ownPid = ProcessFiles.self().pid();
  private final RingSet rings;
  private final ReentrantLock lock = new ReentrantLock(true);
  private final IntObjectHashMap<Covered> byPid = new IntObjectHashMap<>();
  private final RateLimiter limiter;
  private final Pauses pauses = new Pauses();
  private volatile @Nullable CompletableFuture<Void> running;
  private volatile @Nullable Finding budgetFinding;
  private long threadsCheckedNanos = System.nanoTime();

  /**
   * Opens no events yet. A hit that came after the end of its window reaches the lane with the
   * weight 0.
   *
   * @param name the event's, for notes
   * @param copier null if perf is to copy the stacks itself
   * @param costNanos how long a hit delays its thread; 0 if that is negligible
   */
  public LimitedEvents(
      String name,
      Budget budget,
      @Nullable StackCopier copier,
      Lane lane,
      long costNanos,
      HitObserver observer) {
    this.name = name;
    rings = new RingSet(copier);
    this.budget = budget;
    limiter =
        new RateLimiter(
            rings, lock, lane, new Upkeep(), observer, new Window(costNanos, System::nanoTime));
  }

  /** Tries a trigger on the calling thread, and returns whether it would fire in the kernel too. */
  public static boolean check(Trigger trigger) throws PerfException {
    return sourceOf(List.of(trigger), new RingSet(null)).samplesKernel();
  }

  /** Covers whatever a thread of ours goes on to launch. */
  public void coverLaunch(int parentTid, Trigger trigger) throws PerfException {
    InheritedEvents events = newEvents(List.of(trigger));
    byPid.put(LAUNCHED, new Covered(events, List.of(trigger), new LongHashSet(), 0));
    events.coverLaunch(parentTid);
  }

  /** Opens a counter on the threads of a process. */
  public void cover(int pid, Trigger counter) throws PerfException {
    cover(pid, List.of(counter), new LongHashSet());
  }

  /**
   * Replaces the breakpoints on the threads of a process.
   *
   * @param calibrations the second instructions of the functions, or none; see {@link ShortGaps}
   */
  public void coverCalls(int pid, long[] functions, long[] calibrations) throws PerfException {
    LongStream addresses = LongStream.concat(Arrays.stream(functions), Arrays.stream(calibrations));
    cover(pid, addresses.mapToObj(Trigger::breakpoint).toList(), LongHashSet.from(calibrations));
  }

  private void cover(int pid, List<Trigger> triggers, LongHashSet calibrations)
      throws PerfException {
    lock.lock();
    try {
      uncover(pid);
      byPid.put(pid, open(new ProcessFiles(pid), triggers, calibrations));
    } finally {
      lock.unlock();
    }
  }

  public void uncover(int pid) {
    lock.lock();
    try {
      Covered covered = byPid.remove(pid);
      if (covered != null) {
        covered.coverage().close();
      }
      rings.eventSwitch().forgetClosed();
    } finally {
      lock.unlock();
    }
  }

  /**
   * Switches the events on and starts the rate limiter. The pid is that of the recording's first
   * process.
   */
  public void start(int pid) {
    Traps.add(pid, pauses);
    for (var covered : byPid.values()) {
      covered.value.coverage().enable();
    }
    running =
        CompletableFuture.runAsync(
            limiter::run, task -> Thread.ofPlatform().name("jfathom-limiter").daemon().start(task));
  }

  /** Throws what has ended the rate limiter's thread, if anything has. */
  public void checkFailure() {
    CompletableFuture<Void> limiterThread = running;
    if (limiterThread != null && limiterThread.isDone()) {
      limiterThread.join();
    }
  }

  /** Stops sampling. The last hits are in the lane when this returns. */
  public void stop() {
    limiter.stop();
    Traps.remove(pauses);
    CompletableFuture<Void> limiterThread = running;
    if (limiterThread != null) {
      limiterThread.exceptionally(_ -> null).join();
    }
    for (var covered : byPid.values()) {
      covered.value.coverage().disable();
    }
  }

  /** The hits that were dropped and that no scaling makes up for. */
  public long lost() {
    return limiter.dropped();
  }

  public List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    Optional.ofNullable(budgetFinding).ifPresent(findings::add);
    double duty = limiter.duty();
    if (duty < NOTED_DUTY) {
      findings.add(new Finding(new Detail.RateLimited(duty), name));
    }
    if (pauses.totalNanos > 0) {
      findings.add(new Finding(new Detail.Paused(pauses.totalNanos), name));
    }
    return findings;
  }

  /** The factor by which tight loops can make a count wrong; empty if that is negligible. */
  public OptionalDouble tightLoopError() {
    return limiter.doubt() < NOTED_DOUBT
        ? OptionalDouble.empty()
        : OptionalDouble.of(1 + limiter.doubt());
  }

  @Override
  public void close() {
    stop();
    for (int pid : byPid.keys().toArray()) {
      uncover(pid);
    }
    rings.close();
  }

  private Covered open(ProcessFiles process, List<Trigger> triggers, LongHashSet calibrations)
      throws PerfException {
    InheritedEvents events = newEvents(triggers);
    try {
      Coverage coverage =
          events.coverOrPool(process, finding -> budgetFinding = finding.about(name));
      if (running != null) {
        coverage.enable();
      }
      return new Covered(coverage, triggers, calibrations, process.threadCount());
    } catch (PerfException refusal) {
      events.close();
      rings.eventSwitch().forgetClosed();
      throw refusal;
    }
  }

  private InheritedEvents newEvents(List<Trigger> triggers) throws PerfException {
    Budget left = budget.atMost(Budget.available());
    return new InheritedEvents(sourceOf(triggers, rings), rings, left, Host.cpus());
  }

  private static EventSource sourceOf(List<Trigger> triggers, RingSet rings) throws PerfException {
    return EventSource.of(triggers, PERIOD_FOR_RINGS_NANOS, rings);
  }

  /** Keeps the events off, and the rate limiter waiting, while this process is stopped. */
  private final class Pauses implements Traps.Switch {
    private long offNanos;
    volatile long totalNanos;

    @Override
    @SuppressWarnings("LockNotBeforeTry") // The lock is held until the events are switched on.
    public void switchOff() {
      lock.lock();
      offNanos = System.nanoTime() - totalNanos;
      rings.eventSwitch().suspendAll();
    }

    @Override
    public void switchOn() {
      try {
        if (!limiter.isStopped()) {
          rings.eventSwitch().resumeAll(limiter.isMuted());
        }
        totalNanos = System.nanoTime() - offNanos;
      } finally {
        lock.unlock();
      }
    }
  }

  /** Maintains the events between cycles, on the rate limiter's thread. */
  private final class Upkeep implements RateLimiter.Owner {
    /**
     * Filters out other processes: a launch's events are opened on a thread of ours, and before
     * Linux 5.13 the children of an attached process inherit its events too.
     */
    @Override
    public boolean isTarget(int pid) {
      return byPid.containsKey(pid) || (pid != ownPid && byPid.containsKey(LAUNCHED));
    }

    @Override
    public boolean isCalibration(StackSnapshot hit) {
      Covered covered = byPid.get(hit.pid());
      return covered != null && covered.calibrations().contains(hit.registers().pc());
    }

    @Override
    public boolean maintain() {
      long now = System.nanoTime();
      boolean checksThreads =
          limiter.isLimiting() && now - threadsCheckedNanos > THREAD_CHECK_NANOS;
      threadsCheckedNanos = checksThreads ? now : threadsCheckedNanos;
      boolean reopened = false;
      for (int pid : byPid.keys().toArray()) {
        Covered covered = byPid.get(pid);
        if (pid != LAUNCHED && checksThreads && hasManyNewThreads(pid, covered)) {
          reopen(pid, covered);
          reopened = true;
        } else if (covered.coverage() instanceof BusyThreadPool pool) {
          // Hits do not measure CPU time, so report none: the pool then polls while the process
          // runs.
          pool.adjust(0);
          rings.eventSwitch().forgetClosed();
        }
      }
      return reopened;
    }

    private static boolean hasManyNewThreads(int pid, Covered covered) {
      int threads = new ProcessFiles(pid).threadCount();
      return covered.coverage() instanceof InheritedEvents events
          && threads > covered.threads() + MANY_NEW_THREADS
          && events.fits(threads + MANY_NEW_THREADS);
    }

    /** Gives each thread events of its own, so that idle ones cost nothing. */
    private void reopen(int pid, Covered covered) {
      try {
        cover(pid, covered.triggers(), covered.calibrations());
      } catch (PerfException refusal) {
        budgetFinding =
            new Finding(new Detail.EndedEarly(String.valueOf(refusal.getMessage())), name);
      }
    }
  }
}
