package dev.jfathom.recorder.perf.limit;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.RingSet;
import dev.jfathom.linux.perf.Trigger;
import dev.jfathom.linux.proc.Host;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.perf.coverage.BusyThreadPool;
import dev.jfathom.recorder.perf.coverage.Coverage;
import dev.jfathom.recorder.perf.coverage.InheritedEvents;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Perf events that the target can fire at any rate, behind a {@link Gate}. */
public final class LimitedEvents implements AutoCloseable {
  /** Gives rings of 64 samples, which a hot event fills in under a millisecond. */
  private static final long PERIOD_FOR_RINGS_NANOS = 2_000_000;

  /** In place of a pid: whatever is launched. */
  private static final int LAUNCHED = 0;

  /** Heirs are switched along with the thread that they came from, even if they are idle. */
  private static final int MANY_HEIRS = 200;

  private static final long UPKEEP_NANOS = 1_000_000_000;

  /** Below this share of the time, the limit gets a note. */
  private static final double NOTED_DUTY = 0.9;

  private record Covered(Coverage coverage, List<Trigger> triggers, int threads) {}

  private final String name;
  private final Budget budget;
  private final int ownPid = ProcessFiles.self().pid();
  private final RingSet rings = new RingSet();
  private final ReentrantLock lock = new ReentrantLock(true);
  private final IntObjectHashMap<Covered> byPid = new IntObjectHashMap<>();
  private final HitQueue queue = new HitQueue();
  private final Gate gate = new Gate(rings, lock, queue, this::isTarget, this::adjust);
  private @Nullable CompletableFuture<Void> running;
  private @Nullable String budgetNote;
  private volatile boolean limiting;
  private long upkeepNanos = System.nanoTime();

  /** The name is the event's, for notes. */
  public LimitedEvents(String name, Budget budget) {
    this.name = name;
    this.budget = budget;
  }

  /** Tries a trigger on the calling thread, and returns whether it would fire in the kernel too. */
  public static boolean check(Trigger trigger) throws PerfException {
    return sourceOf(List.of(trigger), new RingSet()).samplesKernel();
  }

  /** Covers whatever a thread of ours goes on to launch. */
  public void coverLaunch(int parentTid, Trigger trigger) throws PerfException {
    InheritedEvents events = newEvents(List.of(trigger));
    byPid.put(LAUNCHED, new Covered(events, List.of(trigger), 0));
    events.coverLaunch(parentTid);
  }

  /** Gives the threads of a process these triggers in place of those it had, which may be none. */
  public void cover(int pid, List<Trigger> triggers) throws PerfException {
    lock.lock();
    try {
      uncover(pid);
      if (!triggers.isEmpty()) {
        byPid.put(pid, open(new ProcessFiles(pid), triggers));
      }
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
      rings.roster().forgetClosed();
    } finally {
      lock.unlock();
    }
  }

  public void start() {
    for (var covered : byPid.values()) {
      covered.value.coverage().enable();
    }
    running =
        CompletableFuture.runAsync(
            gate::run, task -> Thread.ofPlatform().name("jfathom-gate").daemon().start(task));
  }

  /** Hands over the hits so far. */
  public void drain(HitSink sink) {
    queue.replay(sink);
    if (running != null && running.isDone()) {
      running.join();
    } else if (limiting && System.nanoTime() - upkeepNanos > UPKEEP_NANOS) {
      upkeepNanos = System.nanoTime();
      separateHeirs();
    }
  }

  /** One more {@link #drain} gets the rest, or throws what ended the gate's thread. */
  public void stop() {
    gate.stop();
    if (running != null) {
      running.exceptionally(_ -> null).join();
    }
    for (var covered : byPid.values()) {
      covered.value.coverage().disable();
    }
  }

  /** Hits that no other stands for. */
  public long lost() {
    return queue.dropped();
  }

  /** The rate of hits while the events were on. */
  public double hitsPerSecondSeen() {
    return gate.hitsPerSecondSeen();
  }

  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (budgetNote != null) {
      notes.add(budgetNote);
    }
    if (gate.duty() < NOTED_DUTY) {
      notes.add(
          String.format(
              Locale.ROOT,
              "To spare the target, %s was watched for %.1f%% of the time, at random moments, and"
                  + " scaled up.",
              name,
              100 * gate.duty()));
    }
    return notes;
  }

  @Override
  public void close() {
    stop();
    for (int pid : byPid.keys().toArray()) {
      uncover(pid);
    }
    rings.close();
  }

  private Covered open(ProcessFiles process, List<Trigger> triggers) throws PerfException {
    InheritedEvents events = newEvents(triggers);
    try {
      Coverage coverage =
          events.coverOrPool(process, note -> budgetNote = "For " + name + ": " + note);
      if (running != null) {
        coverage.enable();
      }
      return new Covered(coverage, triggers, process.threadCount());
    } catch (PerfException refusal) {
      events.close();
      throw refusal;
    }
  }

  private InheritedEvents newEvents(List<Trigger> triggers) throws PerfException {
    Budget left = budget.atMost(Budget.available());
    return new InheritedEvents(sourceOf(triggers, rings), rings, left, Host.cpus());
  }

  private static EventSource sourceOf(List<Trigger> triggers, RingSet rings) throws PerfException {
    return EventSource.of(triggers, PERIOD_FOR_RINGS_NANOS, rings.roster());
  }

  /**
   * Gives each thread events of its own once there are many heirs, so that idle ones cost nothing.
   */
  private void separateHeirs() {
    for (int pid : byPid.keys().toArray()) {
      Covered covered = byPid.get(pid);
      int threads = new ProcessFiles(pid).threadCount();
      if (pid != LAUNCHED
          && covered.coverage() instanceof InheritedEvents events
          && threads > covered.threads() + MANY_HEIRS
          && events.fits(threads + MANY_HEIRS)) {
        try {
          cover(pid, covered.triggers());
        } catch (PerfException refusal) {
          budgetNote = "Recording %s ended early: %s.".formatted(name, refusal.getMessage());
        }
      }
    }
  }

  /** A launch's events sit on a thread of ours, and before Linux 5.13 children inherit others. */
  private boolean isTarget(int pid) {
    return byPid.containsKey(pid) || (pid != ownPid && byPid.containsKey(LAUNCHED));
  }

  private void adjust() {
    limiting = gate.isLimiting();
    for (var covered : byPid.values()) {
      if (covered.value.coverage() instanceof BusyThreadPool pool) {
        // These samples explain no CPU time, so the pool keeps looking while the process works.
        pool.adjust(0);
        rings.roster().forgetClosed();
      }
    }
  }
}
