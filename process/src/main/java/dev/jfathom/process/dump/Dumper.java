package dev.jfathom.process.dump;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.dump.Capture;
import dev.jfathom.core.dump.Contention;
import dev.jfathom.core.dump.Crash;
import dev.jfathom.core.dump.DumpedThread;
import dev.jfathom.core.dump.OsThread;
import dev.jfathom.core.dump.Safepoint;
import dev.jfathom.core.dump.ThreadDump;
import dev.jfathom.process.inspect.Inspector;
import dev.jfathom.process.inspect.ThreadSource;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * Reads all threads one after another. That can show a deadlock or a safepoint delay that never
 * existed, so those are confirmed by a second read.
 */
public final class Dumper {
  /**
   * How long to wait before a safepoint counts as delayed. One is usually reached within a
   * millisecond.
   */
  private static final Duration SAFEPOINT_PATIENCE = Duration.ofMillis(100);

  /**
   * The pause before a suspected deadlock is checked again. A thread that waits for a monitor may
   * wake to check it, and then has to get a CPU.
   */
  private static final Duration DEADLOCK_PAUSE = Duration.ofMillis(10);

  /** The most pauses in one dump for the threads of suspected deadlocks to go back to sleep. */
  private static final int MAX_DEADLOCK_PAUSES = 100;

  private final ThreadSource source;
  private final Inspector inspector;
  private final ThreadReader reader;
  private int deadlockPauses;

  private Dumper(ThreadSource source) {
    this.source = source;
    inspector = new Inspector(source);
    reader = new ThreadReader(inspector);
  }

  /**
   * The caller closes the source.
   *
   * @throws SetupException if the process has a runtime that cannot be read
   */
  public static ThreadDump dump(ThreadSource source) {
    return new Dumper(source).dump();
  }

  private ThreadDump dump() {
    Instant time = source.isLive() ? Instant.now() : null;
    Safepoint safepoint = inspector.safepoint();
    List<DumpedThread> threads = new ArrayList<>();
    for (OsThread thread : inspector.threads()) {
      DumpedThread read = reader.read(thread);
      if (read.capture() != Capture.EXITED) {
        threads.add(read);
      }
    }
    List<List<DumpedThread>> deadlocks =
        new Contention(threads).cycles().stream().filter(this::isDeadlock).toList();
    List<DumpedThread> blockers = List.of();
    if (safepoint == Safepoint.REQUESTED) {
      blockers = safepointBlockers(threads);
    }
    boolean lasted = inspector.safepoint() == safepoint;
    Crash crash = source.crash().orElse(null);
    return new ThreadDump(
        source.pid(),
        source.program(),
        inspector.runtime(),
        time,
        crash,
        lasted ? safepoint : Safepoint.NONE,
        lasted ? blockers : List.of(),
        deadlocks,
        ordered(threads, crash == null ? 0 : crash.tid(), blockers, deadlocks),
        notes());
  }

  /**
   * Reads a cycle's threads again to confirm a deadlock. If none of them runs meanwhile, then all
   * waited for each other at once, and none can let go of its lock.
   */
  private boolean isDeadlock(List<DumpedThread> cycle) {
    while (source.isLive()) {
      List<Long> before = activity(cycle);
      List<DumpedThread> again = cycle.stream().map(thread -> reader.read(thread.os())).toList();
      if (new Contention(again).cycles().stream().noneMatch(c -> c.size() == cycle.size())) {
        return false;
      }
      if (again.stream().allMatch(thread -> thread.capture() == Capture.WAITING)
          && activity(cycle).equals(before)) {
        return true;
      }
      if (deadlockPauses++ >= MAX_DEADLOCK_PAUSES) {
        return false;
      }
      LockSupport.parkNanos(DEADLOCK_PAUSE.toNanos());
    }
    return true;
  }

  private List<Long> activity(List<DumpedThread> threads) {
    return threads.stream().map(thread -> source.activity(thread.os())).toList();
  }

  private List<DumpedThread> safepointBlockers(List<DumpedThread> threads) {
    if (source.isLive()) {
      LockSupport.parkNanos(SAFEPOINT_PATIENCE.toNanos());
    }
    return threads.stream().filter(inspector::delaysSafepoint).toList();
  }

  /**
   * Puts the crashed thread first, then threads that delay a safepoint, then deadlocked ones. The
   * other Java threads follow in the order of their creation, and then the rest.
   */
  private static List<DumpedThread> ordered(
      List<DumpedThread> threads,
      int crashed,
      List<DumpedThread> blockers,
      List<List<DumpedThread>> deadlocks) {
    Map<Integer, Integer> ranks = new HashMap<>(Map.of(crashed, 0));
    blockers.forEach(thread -> ranks.putIfAbsent(thread.os().tid(), ranks.size()));
    deadlocks.forEach(
        cycle -> cycle.forEach(thread -> ranks.putIfAbsent(thread.os().tid(), ranks.size())));
    return threads.stream()
        .sorted(
            Comparator.<DumpedThread>comparingInt(
                    t -> ranks.getOrDefault(t.os().tid(), ranks.size()))
                .thenComparing(thread -> thread.java() == null))
        .toList();
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>(source.warnings());
    notes.addAll(inspector.caveats());
    if (source.isLive()) {
      String suspension =
          source.longestSuspension().isZero()
              ? "No thread was suspended."
              : String.format(
                  Locale.ROOT,
                  "The longest suspension of a running thread took %.2f ms.",
                  source.longestSuspension().toNanos() / 1e6);
      notes.add("Threads were read one after another, not at one moment. " + suspension);
    }
    if (reader.metCollection()) {
      notes.add(
          "A garbage collection was moving objects, so locks and some names are unavailable.");
    }
    if (inspector.hasVirtualThreads()) {
      notes.add("Virtual threads that are not mounted are left out.");
    }
    return notes;
  }
}
