package dev.jfathom.recorder.stop;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.proc.ProcessFiles;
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

  /** The threads of a kind go back once none of them has had the need for this long. */
  private static final long KIND_PATIENCE_NANOS = 16 * FIRST_PATIENCE_NANOS;

  /** The sampler polls each thread that it owns, so only this many are taken for their kind. */
  private static final int MAX_OWNED_BY_KIND = 128;

  /** A thread's latest span. Perf's samples come in order, so earlier spans no longer matter. */
  private static final class Span {
    @Nullable WatchedThread owned;
    ThreadKinds.@Nullable Kind kind;
    long from;
    long watchedFrom;
    long until;

    /** The samples of perf's that were dropped, less those that suspensions gave instead. */
    int balance;

    long lastNeeded = System.nanoTime();
    long patience = FIRST_PATIENCE_NANOS / 2;

    /** When to try again after a refusal. */
    long notBefore = System.nanoTime();
  }

  private final Sampler sampler;
  private final IntObjectHashMap<Span> spans = new IntObjectHashMap<>();
  private final IntObjectHashMap<WatchedProcess> processes = new IntObjectHashMap<>();
  private final List<Span> open = new ArrayList<>();
  private final boolean launched;
  private final ThreadKinds kinds = new ThreadKinds();
  private long startNanos;

  /** Until when threads of a kind that needs holding are expected to start. */
  private long newThreadsUntil = System.nanoTime();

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
    boolean isDropped = span.owned != null || time < span.until;
    span.balance += isDropped ? 1 : 0;
    return isDropped;
  }

  /** A suspension has given a thread these samples. */
  void sampled(int tid, int count) {
    Span span = spans.get(tid);
    if (span != null) {
      span.balance -= count;
    }
  }

  /** The thread has had a stack that only a hold can show whole. */
  void needed(StackSnapshot snapshot) {
    Span span = span(snapshot.tid());
    span.lastNeeded = System.nanoTime();
    if (span.kind != null) {
      span.kind.lastNeeded = span.lastNeeded;
    }
    own(span, snapshot.pid(), snapshot.tid(), snapshot.timeNanos());
  }

  /**
   * The same, where the other threads of its {@link ThreadKinds kind} will have such stacks too.
   */
  void neededByKind(StackSnapshot snapshot) {
    ProcessFiles files = process(snapshot.pid()).files;
    ThreadKinds.Kind kind = kinds.kindOf(files, snapshot.tid());
    if (kind == null) {
      return;
    }
    boolean isNew = !isActive(kind);
    kind.isActive = true;
    kind.lastNeeded = System.nanoTime();
    span(snapshot.tid()).kind = kind;
    if (isNew) {
      newThreadsUntil = kind.lastNeeded + FIRST_PATIENCE_NANOS;
      for (int tid : files.threads()) {
        if (files.comm(tid).filter(kind::includes).isPresent()) {
          ownForKind(kind, snapshot.pid(), tid, snapshot.timeNanos());
        }
      }
    }
  }

  /** A thread has got a name, as each of a JVM's does when it starts. */
  void named(int pid, int tid, String name) {
    ThreadKinds.Kind kind = kinds.named(pid, tid, name);
    Span span = spans.get(tid);
    if (span != null && span.kind != null && span.kind.stem.equals(ThreadKinds.UNNAMED)) {
      span.kind = kind;
    }
    if (kind != null && isActive(kind) && (span == null || span.owned == null)) {
      newThreadsUntil = System.nanoTime() + KIND_PATIENCE_NANOS;
      ownForKind(kind, pid, tid, System.nanoTime());
    }
  }

  /** Whether the news of threads is urgent, since perf cannot sample some of the new ones. */
  boolean expectsNewThreads() {
    return System.nanoTime() - newThreadsUntil < 0;
  }

  private static boolean isActive(ThreadKinds.Kind kind) {
    return kind.isActive && System.nanoTime() - kind.lastNeeded < KIND_PATIENCE_NANOS;
  }

  private void ownForKind(ThreadKinds.Kind kind, int pid, int tid, long timeNanos) {
    if (open.size() < MAX_OWNED_BY_KIND) {
      Span span = span(tid);
      span.kind = kind;
      own(span, pid, tid, timeNanos);
      if (span.owned != null) {
        span.owned.owedSamples.addAndGet(kind.balance);
        span.balance += kind.balance;
        kind.balance = 0;
      }
    }
  }

  private Span span(int tid) {
    Span span = spans.get(tid);
    if (span == null) {
      span = new Span();
      spans.put(tid, span);
    }
    return span;
  }

  /** The time is that of the sample that shows the need. */
  private void own(Span span, int pid, int tid, long timeNanos) {
    long now = System.nanoTime();
    if (span.owned != null || now - span.notBefore < 0 || sampler.failure() != null) {
      return;
    }
    span.patience = Math.min(2 * span.patience, MAX_PATIENCE_NANOS);
    WatchedProcess process = process(pid);
    Optional<String> obstacle = StopEngine.obstacleOnHost().or(() -> process.obstacle(tid));
    if (obstacle.isPresent()) {
      sampler.obstacles().add(obstacle.get());
      span.notBefore = now + span.patience;
      return;
    }
    span.owned = sampler.newThread(process, tid);
    span.owned.startNow();
    span.watchedFrom = System.nanoTime();
    boolean early = !launched && timeNanos - startNanos < OPENING_NANOS;
    span.from = early ? timeNanos : span.watchedFrom;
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
      } else if (!isNeeded(span, seenUntil) || sampler.failure() != null) {
        end(span);
      }
    }
  }

  private static boolean isNeeded(Span span, long nowNanos) {
    return nowNanos - span.lastNeeded <= span.patience
        || (span.kind != null && isActive(span.kind));
  }

  void exited(int pid, int tid) {
    kinds.exited(pid, tid);
    Span span = spans.remove(tid);
    if (span != null) {
      end(span);
      if (span.kind != null) {
        span.kind.balance += span.balance;
      }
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
