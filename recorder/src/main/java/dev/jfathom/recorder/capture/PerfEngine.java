package dev.jfathom.recorder.capture;

import dev.jfathom.core.SetupException;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.RingSet;
import dev.jfathom.linux.perf.TaskClock;
import dev.jfathom.linux.proc.Host;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.recorder.find.Rights;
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

  private final TaskClock clock;
  private final RecordRelay relay;
  private final RingSet rings = new RingSet();
  private final List<String> notes = new ArrayList<>();
  private final Budget budget;
  private final int[] cpus = Host.cpus();
  private final InheritedEvents inherited;
  private Coverage coverage;
  private long lostByEvents;
  private long newsMissedAt = System.nanoTime();

  private PerfEngine(TaskClock clock, Budget budget, RecordRelay relay) {
    this.relay = relay;
    this.budget = budget;
    this.clock = clock;
    inherited = new InheritedEvents(clock, rings, budget, cpus);
    coverage = inherited;
    if (!clock.samplesKernel()) {
      notes.add(
          "Time in the kernel was not sampled. To see it, run as root or with CAP_PERFMON, or set"
              + " kernel.perf_event_paranoid to 1.");
    }
  }

  /**
   * Chooses a period close to the interval.
   *
   * @throws SetupException if perf is denied to this process
   */
  public static TaskClock clockFor(Duration interval) {
    double jitter = ThreadLocalRandom.current().nextDouble(-PERIOD_JITTER, PERIOD_JITTER);
    try {
      return new TaskClock(Math.round(interval.toNanos() * (1 + jitter)));
    } catch (PerfException refusal) {
      throw explained(refusal);
    }
  }

  /** Opens events on a running process, but not on its children. */
  public static PerfEngine attach(int pid, TaskClock clock, Budget budget, SampleSink sink) {
    PerfEngine engine = new PerfEngine(clock, budget, new RecordRelay(sink, pid));
    try {
      engine.cover(new ProcessFiles(pid));
    } catch (PerfException refusal) {
      engine.close();
      throw explained(refusal);
    }
    return engine;
  }

  /** Opens no events until {@link #coverLaunch}. */
  public static PerfEngine forLaunch(TaskClock clock, Budget budget, SampleSink sink) {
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

  private void cover(ProcessFiles process) throws PerfException {
    if (inherited.cover(process)) {
      return;
    }
    inherited.close();
    BusyThreadPool pool = new BusyThreadPool(clock, rings, budget, cpus.length, process);
    coverage = pool;
    pool.fill();
    int threads = process.threads().length;
    long needed = InheritedEvents.descriptorsFor(threads, cpus.length);
    notes.add(
        ("Only the %d busiest threads were sampled at a time, because %d threads on %d CPUs need %d"
                + " descriptors and the budget is %d. To sample them all, %s.")
            .formatted(
                pool.capacity(),
                threads,
                cpus.length,
                needed,
                budget.descriptors(),
                needed > Budget.MAX_DESCRIPTORS
                    ? "launch the program with jfathom"
                    : "raise ulimit -n"));
  }

  private static SetupException explained(PerfException refusal) {
    return new SetupException(Rights.current().explain(refusal), refusal);
  }
}
