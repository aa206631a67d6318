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
import dev.jfathom.recorder.capture.Engine;
import dev.jfathom.recorder.capture.SampleSink;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.perf.coverage.BusyThreadPool;
import dev.jfathom.recorder.perf.coverage.Coverage;
import dev.jfathom.recorder.perf.coverage.InheritedEvents;
import dev.jfathom.recorder.perf.phase.PhaseTimers;
import dev.jfathom.recorder.perf.phase.TimerPool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Samples by perf events: the kernel copies each snapshot, and no thread is ever held. */
public final class PerfEngine implements Engine {
  /** A round period would keep step with periodic work, so it is moved by up to this share. */
  private static final double PERIOD_JITTER = 0.03;

  /** Threads beyond the budget give no news, so it is taken as missed this often. */
  private static final long UNWATCHED_NANOS = 1_000_000_000;

  private final EventSource clock;
  private final RecordRelay relay;
  private final RingSet rings = new RingSet();
  private final List<Finding> findings = new ArrayList<>();
  private final InheritedEvents inherited;
  private final Budget budget;
  private final int[] cpus = Host.cpus();
  private Coverage coverage;

  /** Null where not even the ordinary events fit the budget. */
  private @Nullable PhaseTimers timers;

  private long lostByEvents;
  private long eventsMissedAt = System.nanoTime();

  private PerfEngine(EventSource clock, Budget budget, RecordRelay relay) {
    this.relay = relay;
    this.clock = clock;
    this.budget = budget;
    inherited = new InheritedEvents(clock, rings, budget, cpus);
    coverage = inherited;
    if (!clock.samplesKernel()) {
      findings.add(Finding.of(new Detail.KernelNotSampled(Rights.KERNEL_CURE)));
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

  /** Opens events on a running process, but not on its children. */
  public static PerfEngine attach(int pid, EventSource clock, Budget budget, SampleSink sink) {
    PerfEngine engine = new PerfEngine(clock, budget, new RecordRelay(sink, pid));
    try {
      ProcessFiles process = new ProcessFiles(pid);
      engine.coverage = engine.inherited.coverOrPool(process, engine.findings::add);
      if (engine.coverage instanceof InheritedEvents) {
        engine.addTimers(pid, process.threads());
      }
    } catch (PerfException refusal) {
      engine.close();
      throw explained(refusal);
    }
    return engine;
  }

  /** Opens no events until {@link #coverLaunch}. */
  public static PerfEngine forLaunch(EventSource clock, Budget budget, SampleSink sink) {
    return new PerfEngine(clock, budget, new RecordRelay(sink, RecordRelay.EVERY_PROCESS));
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
  public String name() {
    return "perf";
  }

  @Override
  public long periodNanos() {
    return clock.periodNanos();
  }

  @Override
  public void start() {
    if (timers != null) {
      timers.enable();
    }
    coverage.enable();
  }

  @Override
  public void await(long nanos) {
    long left = nanos;
    long end = System.nanoTime() + nanos;
    while (left > 0) {
      long wait = timers == null ? left : Math.min(left, timers.redrawPeriods());
      if (rings.await(wait)) {
        return;
      }
      left = end - System.nanoTime();
    }
  }

  @Override
  public void drain() {
    long lostBefore = rings.lost();
    if (rings.noteHeads()) {
      relay.batchStarted();
      rings.drain(relay);
    }
    long now = System.nanoTime();
    if (rings.lost() > lostBefore
        || (has(BlindSpot.THREADS_BEYOND_BUDGET) && now - eventsMissedAt > UNWATCHED_NANOS)) {
      eventsMissedAt = now;
      relay.eventsMissed();
    }
    coverage.adjust(relay.samples());
    if (timers != null) {
      timers.afterDrain(rings.lost() > lostBefore);
    }
  }

  @Override
  public void stop() {
    coverage.disable();
    if (timers != null) {
      timers.disable();
    }
    lostByEvents = coverage.lost();
  }

  @Override
  public long lost() {
    return Math.max(rings.lost(), lostByEvents);
  }

  @Override
  public int[] descendants() {
    return relay.descendants();
  }

  @Override
  public boolean has(BlindSpot blindSpot) {
    return switch (blindSpot) {
      case KERNEL -> !clock.samplesKernel();
      case THREADS_BEYOND_BUDGET -> coverage instanceof BusyThreadPool;
      case BETWEEN_LOOKS -> false;
    };
  }

  @Override
  public List<Finding> findings() {
    return List.copyOf(findings);
  }

  @Override
  public void close() {
    if (timers != null) {
      timers.close();
    }
    coverage.close();
    rings.close();
  }

  /** The timers take half of what is left, since other events may be opened after these. */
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
