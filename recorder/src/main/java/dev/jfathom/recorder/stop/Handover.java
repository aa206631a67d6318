package dev.jfathom.recorder.stop;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.walk.StackSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the sampler owns a thread in place of perf. It owns it for a span of time, whatever
 * its stacks are meanwhile: replacing only the samples that perf cut short would undercount them.
 */
final class Handover {
  /** A thread goes back after this long without need, and twice as long each further time. */
  private static final long FIRST_PATIENCE_NANOS = 1_000_000_000;

  private static final long MAX_PATIENCE_NANOS = 64 * FIRST_PATIENCE_NANOS;

  /**
   * The first walks of an attached process are slow. A span for a sample this early begins at that
   * sample, and the sampler makes up for those that perf took in the meantime.
   */
  private static final long OPENING_NANOS = 100_000_000;

  /** A thread's latest span. Perf's samples come in order, so earlier spans no longer matter. */
  private static final class Span {
    @Nullable WatchedThread owned;
    long from;
    long watchedFrom;
    long until;
    long lastNeeded;
    long patience = FIRST_PATIENCE_NANOS / 2;

    /** When to try again after a refusal. */
    long notBefore = System.nanoTime();
  }

  private final Sampler sampler;
  private final IntObjectHashMap<Span> spans = new IntObjectHashMap<>();
  private final IntObjectHashMap<WatchedProcess> processes = new IntObjectHashMap<>();
  private final List<Span> open = new ArrayList<>();
  private final boolean launched;
  private long startNanos;

  Handover(Sampler sampler, boolean launched) {
    this.sampler = sampler;
    this.launched = launched;
  }

  /** Perf has just been started. */
  void start() {
    startNanos = System.nanoTime();
  }

  /** Whether the sampler answers for this snapshot of perf's, which must then be dropped. */
  boolean takesOver(StackSnapshot snapshot) {
    Span span = spans.get(snapshot.tid());
    long time = snapshot.timeNanos();
    if (span == null || time < span.from) {
      return false;
    }
    if (span.owned != null && time < span.watchedFrom) {
      span.owned.owedSamples.incrementAndGet();
    }
    return span.owned != null || time < span.until;
  }

  /** The thread has had a stack that only a hold can show whole. */
  void needed(StackSnapshot snapshot) {
    int tid = snapshot.tid();
    Span span = spans.get(tid);
    if (span == null) {
      span = new Span();
      spans.put(tid, span);
    }
    long now = System.nanoTime();
    span.lastNeeded = now;
    if (span.owned != null || now - span.notBefore < 0 || sampler.failure() != null) {
      return;
    }
    span.patience = Math.min(2 * span.patience, MAX_PATIENCE_NANOS);
    WatchedProcess process = process(snapshot.pid());
    Optional<String> obstacle = StopEngine.obstacleOnHost().or(() -> process.obstacle(tid));
    if (obstacle.isPresent()) {
      sampler.obstacles().add(obstacle.get());
      span.notBefore = now + span.patience;
      return;
    }
    span.owned = sampler.newThread(process, tid);
    span.owned.startNow();
    span.watchedFrom = System.nanoTime();
    boolean early = !launched && snapshot.timeNanos() - startNanos < OPENING_NANOS;
    span.from = early ? snapshot.timeNanos() : span.watchedFrom;
    open.add(span);
    sampler.watch(span.owned);
  }

  /** Gives threads back to perf. Call it when all samples from before this time have been seen. */
  void review(long seenUntil) {
    for (int i = open.size() - 1; i >= 0; i--) {
      Span span = open.get(i);
      if (span.owned != null && span.owned.refused) {
        span.notBefore = seenUntil + span.patience;
        end(span);
      } else if (seenUntil - span.lastNeeded > span.patience || sampler.failure() != null) {
        end(span);
      }
    }
  }

  void exited(int pid, int tid) {
    Span span = spans.remove(tid);
    if (span != null) {
      end(span);
    }
    if (pid == tid) {
      processes.remove(pid);
    }
  }

  private WatchedProcess process(int pid) {
    WatchedProcess process = processes.get(pid);
    if (process == null) {
      process = new WatchedProcess(pid, launched);
      processes.put(pid, process);
    }
    return process;
  }

  private void end(Span span) {
    if (span.owned != null) {
      span.owned.dismissed = true;
      span.owned = null;
      span.until = System.nanoTime();
      open.remove(span);
    }
  }
}
