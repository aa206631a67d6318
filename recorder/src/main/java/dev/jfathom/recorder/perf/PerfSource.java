package dev.jfathom.recorder.perf;

import static java.util.Objects.requireNonNull;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.linux.bpf.StackCopier;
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
import dev.jfathom.recorder.source.Backlog;
import dev.jfathom.recorder.source.Lane;
import dev.jfathom.recorder.source.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Samples CPU time by perf events, and reports the events of processes and threads. The kernel
 * copies each snapshot, so no thread is suspended.
 *
 * <p>The recording's thread can be busy for a second while it first loads symbols, and ring buffers
 * that lasted so long would be large for the whole recording. So a second thread moves their
 * records to the queue whenever one is filling up. This object is the lock for the ring buffers.
 */
public final class PerfSource implements Source {
  /** The period is changed at random by up to this share, to avoid lockstep with periodic work. */
  private static final double PERIOD_JITTER = 0.03;

  /**
   * How often we assume that mappings were missed while some threads have no perf event, since
   * those threads report none.
   */
  private static final long UNWATCHED_NANOS = 1_000_000_000;

  /** How long the reader thread waits for the recording's thread to empty a full lane. */
  private static final long FULL_LANE_NANOS = 5_000_000;

  /**
   * The longest wait of the reader thread. It is normally woken when needed, but there may have
   * been no descriptor left for that.
   */
  private static final long READER_TIMEOUT_NANOS = 5_000_000_000L;

  private final EventSource clock;
  private final Lane lane;
  private final RingSet rings;
  private final List<Finding> findings = new ArrayList<>();
  private final InheritedEvents inherited;
  private final Budget budget;
  private final int[] cpus = Host.cpus();
  private RecordRelay relay;
  private Coverage coverage;

  /** The phase timers; null if not even the ordinary events fit the budget. */
  private @Nullable PhaseTimers timers;

  private long lostByEvents;
  private long eventsMissedAt = System.nanoTime();
  private volatile @Nullable Thread awaiting;
  private volatile @Nullable Thread sleeping;
  private volatile boolean running;
  private volatile @Nullable Throwable readerFailure;

  /** Opens no events until {@link #attach} or {@link #coverLaunch}. */
  public PerfSource(EventSource clock, Budget budget, Lane lane) {
    this.clock = clock;
    rings = new RingSet(clock.copier());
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
   * @param copier null if perf is to copy the stacks itself
   * @throws SetupException if perf is denied to this process
   */
  public static EventSource clockFor(Duration interval, @Nullable StackCopier copier) {
    double jitter = ThreadLocalRandom.current().nextDouble(-PERIOD_JITTER, PERIOD_JITTER);
    try {
      return EventSource.taskClock(Math.round(interval.toNanos() * (1 + jitter)), copier);
    } catch (PerfException refusal) {
      throw explained(refusal);
    }
  }

  public long periodNanos() {
    return clock.periodNanos();
  }

  /** Whether a BPF program copies the stacks. */
  public boolean usesBpf() {
    return clock.copier() != null;
  }

  /**
   * Whether {@link #requestSample} has an effect. It has none if there are too few descriptors for
   * all threads.
   */
  public boolean takesRequests() {
    return !isBeyondBudget();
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
  public void await(long nanos) {
    awaiting = Thread.currentThread();
    long end = System.nanoTime() + nanos;
    for (long left = nanos; left > 0 && !lane.isFilling(); left = end - System.nanoTime()) {
      LockSupport.parkNanos(Math.min(left, redrawPeriods()));
    }
    awaiting = null;
  }

  /**
   * Waits for the next sample, but at most this long. Unparking the thread also ends the wait. Only
   * BPF can wake us at a single sample, so it requires {@link #usesBpf}.
   */
  public void sleep(long nanos) {
    StackCopier copier = requireNonNull(clock.copier());
    sleeping = Thread.currentThread();
    copier.setWakeUp(true);
    if (backlog() == Backlog.NOTHING) {
      LockSupport.parkNanos(Math.min(nanos, redrawPeriods()));
    }
    copier.setWakeUp(false);
    sleeping = null;
  }

  /**
   * Asks for one extra sample of a thread that is on this CPU. It has the weight 0, if it comes.
   */
  public synchronized void requestSample(int tid, int cpu) {
    if (timers != null && running) {
      timers.requestSample(tid, cpu);
    }
  }

  /**
   * The backlog is urgent if threads that have no perf event need polling, or if, without BPF, a
   * waiting sample may show that its thread must be sampled by suspension.
   */
  @Override
  public synchronized Backlog backlog() {
    Backlog backlog = lane.backlog().or(rings.hasUnread() ? Backlog.SAMPLES : Backlog.NOTHING);
    boolean isUrgent =
        isBeyondBudget() || (backlog == Backlog.SAMPLES && (!usesBpf() || rings.hasUnreadEvents()));
    return isUrgent ? Backlog.URGENT : backlog;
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
    rings.wake();
    coverage.disable();
    if (timers != null) {
      timers.disable();
    }
    lostByEvents = coverage.lost();
  }

  @Override
  public synchronized long lost() {
    return Math.max(rings.lost(), lostByEvents + rings.lostCopies());
  }

  @Override
  public List<Finding> findings() {
    return List.copyOf(findings);
  }

  @Override
  public synchronized void close() {
    running = false;
    rings.wake();
    if (timers != null) {
      timers.close();
    }
    coverage.close();
    rings.close();
  }

  /**
   * The reader thread's loop, which moves records to the lane. Once the lane is full the ring
   * buffers overflow, and the kernel counts the loss.
   */
  private void readWhileRunning() {
    for (LongPredicate wait; (wait = readAndPrepareWait()) != null; ) {
      if (lane.isFilling()) {
        LockSupport.unpark(awaiting);
      }
      while (running && lane.isFull()) {
        LockSupport.parkNanos(FULL_LANE_NANOS);
      }
      if (wait.test(READER_TIMEOUT_NANOS)) {
        LockSupport.unpark(sleeping);
      }
    }
  }

  /**
   * Reads the ring buffers, and returns the wait for more records; null once the source has
   * stopped.
   */
  private synchronized @Nullable LongPredicate readAndPrepareWait() {
    if (!running) {
      return null;
    }
    readRings();
    return rings.prepareAwait();
  }

  private synchronized long redrawPeriods() {
    return timers == null ? Long.MAX_VALUE : timers.redrawPeriods();
  }

  private void readRings() {
    long now = System.nanoTime();
    long lostBefore = rings.lost() - rings.lostCopies();
    if (rings.noteHeads()) {
      rings.drain(relay);
    }
    boolean hasLost = rings.lost() - rings.lostCopies() > lostBefore;
    if (hasLost || (isBeyondBudget() && now - eventsMissedAt > UNWATCHED_NANOS)) {
      eventsMissedAt = now;
      relay.eventsMissed();
    }
    coverage.adjust(relay.samples());
    if (timers != null) {
      timers.afterDrain(now, hasLost);
    }
  }

  /** The timers get half of the remaining budget, since other events may be opened after these. */
  private void addTimers(int pid, int[] threads) throws PerfException {
    Budget left = budget.leftAfter(threads.length, cpus.length, clock).share(2, 2);
    timers =
        new PhaseTimers(
            new TimerPool(clock, rings, inherited.cpuRings(), left, cpus), pid, threads);
    rings.filterBy(timers);
  }

  private static SetupException explained(PerfException refusal) {
    return new SetupException(Rights.current().explain(refusal), refusal);
  }
}
