package dev.jfathom.recorder.perf;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.RingSet;
import dev.jfathom.linux.proc.Host;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.process.find.Rights;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.perf.coverage.BusyThreadPool;
import dev.jfathom.recorder.perf.coverage.Coverage;
import dev.jfathom.recorder.perf.coverage.InheritedEvents;
import dev.jfathom.recorder.perf.phase.PhaseTimers;
import dev.jfathom.recorder.perf.phase.TimerPool;
import dev.jfathom.recorder.source.Lane;
import dev.jfathom.recorder.source.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Samples CPU time by perf events, and reports the events of processes and threads. The kernel
 * copies each snapshot, so no thread is suspended.
 *
 * <p>The recording's thread can be busy for a second while it first loads symbols, and ring buffers
 * that lasted so long would be large for the whole recording. So a second thread moves their
 * records to the queue meanwhile. This object is the lock for the ring buffers.
 */
public final class PerfSource implements Source {
  /** The period is changed at random by up to this share, to avoid lockstep with periodic work. */
  private static final double PERIOD_JITTER = 0.03;

  /**
   * Threads beyond the budget report no mappings, so we assume this often that some were missed.
   */
  private static final long UNWATCHED_NANOS = 1_000_000_000;

  private static final long MAX_READER_PAUSE_NANOS = 50_000_000;

  /** Limits the reader's pause at short periods, where a ring buffer fills sooner. */
  private static final int READER_PAUSE_PERIODS = 20;

  private final EventSource clock;
  private final Lane lane;
  private final RingSet rings = new RingSet();
  private final List<Finding> findings = new ArrayList<>();
  private final InheritedEvents inherited;
  private final Budget budget;
  private final int[] cpus = Host.cpus();
  private RecordRelay relay;
  private Coverage coverage;

  /** Null where not even the ordinary events fit the budget. */
  private @Nullable PhaseTimers timers;

  private long lostByEvents;
  private long eventsMissedAt = System.nanoTime();
  private volatile boolean isAwaited;
  private volatile boolean running;
  private volatile @Nullable Throwable readerFailure;

  /** Opens no events until {@link #attach} or {@link #coverLaunch}. */
  public PerfSource(EventSource clock, Budget budget, Lane lane) {
    this.clock = clock;
    this.budget = budget;
    this.lane = lane;
    relay = new RecordRelay(lane, RecordRelay.EVERY_PROCESS);
    inherited = new InheritedEvents(clock, rings, budget, cpus);
    coverage = inherited;
    if (!clock.samplesKernel()) {
      findings.add(Finding.of(new Detail.KernelNotSampled(Rights.KERNEL_FIX)));
    }
  }

  /**
   * Chooses a period close to the interval.
   *
   * @throws SetupException if perf is denied to this process
   */
  public static EventSource clockFor(Duration interval) {
    double jitter = ThreadLocalRandom.current().nextDouble(-PERIOD_JITTER, PERIOD_JITTER);
    try {
      return EventSource.taskClock(Math.round(interval.toNanos() * (1 + jitter)));
    } catch (PerfException refusal) {
      throw explained(refusal);
    }
  }

  public long periodNanos() {
    return clock.periodNanos();
  }

  public boolean samplesKernel() {
    return clock.samplesKernel();
  }

  /** Whether only the busiest threads have events, because there are too few descriptors. */
  public boolean isBeyondBudget() {
    return coverage instanceof BusyThreadPool;
  }

  /** The processes that the target has started, and that have not exited. */
  public synchronized int[] descendants() {
    return relay.descendants();
  }

  /** Opens events on a running process, but not on its children. */
  @Override
  public void attach(int pid) {
    relay = new RecordRelay(lane, pid);
    try {
      ProcessFiles process = new ProcessFiles(pid);
      coverage = inherited.coverOrPool(process, findings::add);
      if (!isBeyondBudget()) {
        addTimers(pid, process.threads());
      }
    } catch (PerfException refusal) {
      close();
      throw explained(refusal);
    }
  }

  /** Samples the command that a thread of ours is about to start, and all of its descendants. */
  @Override
  public void coverLaunch(int parentTid) {
    try {
      inherited.coverLaunch(parentTid);
      addTimers(RecordRelay.EVERY_PROCESS, new int[0]);
    } catch (PerfException refusal) {
      throw explained(refusal);
    }
  }

  @Override
  public synchronized void start(long startNanos) {
    running = true;
    Thread.ofPlatform()
        .name("jfathom-rings")
        .daemon()
        .uncaughtExceptionHandler((_, failure) -> readerFailure = failure)
        .start(this::readWhileRunning);
    if (timers != null) {
      timers.enable();
    }
    coverage.enable();
  }

  /** Waits at most this long, and less if there is much to drain. */
  public synchronized void await(long nanos) {
    isAwaited = true;
    long end = System.nanoTime() + nanos;
    // Do not wait if the reader thread has already queued records, since they would not wake us.
    for (long left = lane.isEmpty() ? nanos : 0; left > 0; left = end - System.nanoTime()) {
      if (rings.await(timers == null ? left : Math.min(left, timers.redrawPeriods()))) {
        break;
      }
    }
    isAwaited = false;
  }

  @Override
  public synchronized void beforeDrain() {
    readRings();
  }

  @Override
  public void afterDrain(int[] descendants) {
    Throwable failure = readerFailure;
    if (failure != null) {
      throw new IllegalStateException("reading the ring buffers failed: " + failure, failure);
    }
  }

  @Override
  public synchronized void stop() {
    running = false;
    coverage.disable();
    if (timers != null) {
      timers.disable();
    }
    lostByEvents = coverage.lost();
  }

  @Override
  public synchronized long lost() {
    return Math.max(rings.lost(), lostByEvents);
  }

  @Override
  public List<Finding> findings() {
    return List.copyOf(findings);
  }

  @Override
  public synchronized void close() {
    running = false;
    if (timers != null) {
      timers.close();
    }
    coverage.close();
    rings.close();
  }

  /** Once the lane is full the ring buffers overflow, and the kernel counts the loss. */
  private void readWhileRunning() {
    long pause = Math.min(MAX_READER_PAUSE_NANOS, READER_PAUSE_PERIODS * periodNanos());
    while (running) {
      LockSupport.parkNanos(pause);
      if (!isAwaited) {
        synchronized (this) {
          if (running && !lane.isFull()) {
            readRings();
          }
        }
      }
    }
  }

  private void readRings() {
    long lostBefore = rings.lost();
    if (rings.noteHeads()) {
      rings.drain(relay);
    }
    boolean hasLost = rings.lost() > lostBefore;
    long now = System.nanoTime();
    if (hasLost || (isBeyondBudget() && now - eventsMissedAt > UNWATCHED_NANOS)) {
      eventsMissedAt = now;
      relay.eventsMissed();
    }
    coverage.adjust(relay.samples());
    if (timers != null) {
      timers.afterDrain(hasLost);
    }
  }

  /** The timers get half of the remaining budget, since other events may be opened after these. */
  private void addTimers(int pid, int[] threads) throws PerfException {
    Budget left = budget.leftAfter(threads.length, cpus.length, clock.periodNanos()).share(2, 2);
    timers =
        new PhaseTimers(
            new TimerPool(clock, rings, inherited.cpuRings(), left, cpus), pid, threads);
    rings.filterBy(timers);
  }

  private static SetupException explained(PerfException refusal) {
    return new SetupException(Rights.current().explain(refusal), refusal);
  }
}
