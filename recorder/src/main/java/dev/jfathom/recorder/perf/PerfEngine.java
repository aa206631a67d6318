package dev.jfathom.recorder.perf;

import dev.jfathom.core.SetupException;
import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.RingSet;
import dev.jfathom.linux.proc.Host;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.recorder.capture.Engine;
import dev.jfathom.recorder.capture.SampleSink;
import dev.jfathom.recorder.find.Rights;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.perf.coverage.BusyThreadPool;
import dev.jfathom.recorder.perf.coverage.Coverage;
import dev.jfathom.recorder.perf.coverage.InheritedEvents;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Samples by perf events: the kernel copies each snapshot, and no thread is ever held. */
public final class PerfEngine implements Engine {
  /** A round period would keep step with periodic work, so it is moved by up to this share. */
  private static final double PERIOD_JITTER = 0.03;

  /** Threads beyond the budget give no news, so it is taken as missed this often. */
  private static final long UNWATCHED_NANOS = 1_000_000_000;

  private final EventSource clock;
  private final RecordRelay relay;
  private final RingSet rings = new RingSet();
  private final List<String> notes = new ArrayList<>();
  private final InheritedEvents inherited;
  private Coverage coverage;
  private long lostByEvents;
  private long newsMissedAt = System.nanoTime();

  private PerfEngine(EventSource clock, Budget budget, RecordRelay relay) {
    this.relay = relay;
    this.clock = clock;
    inherited = new InheritedEvents(clock, rings, budget, Host.cpus());
    coverage = inherited;
    if (!clock.samplesKernel()) {
      notes.add("Time in the kernel was not sampled. To see it, " + Rights.KERNEL_CURE + ".");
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
      engine.coverage = engine.inherited.coverOrPool(new ProcessFiles(pid), engine.notes::add);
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
    coverage.enable();
  }

  @Override
  public void await(long nanos) {
    rings.await(nanos);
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
        || (has(BlindSpot.THREADS_BEYOND_BUDGET) && now - newsMissedAt > UNWATCHED_NANOS)) {
      newsMissedAt = now;
      relay.newsMissed();
    }
    coverage.adjust(relay.samples());
  }

  @Override
  public void stop() {
    coverage.disable();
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
  public List<String> notes() {
    return List.copyOf(notes);
  }

  @Override
  public void close() {
    coverage.close();
    rings.close();
  }

  private static SetupException explained(PerfException refusal) {
    return new SetupException(Rights.current().explain(refusal), refusal);
  }
}
