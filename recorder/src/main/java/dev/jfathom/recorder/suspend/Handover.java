package dev.jfathom.recorder.suspend;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.recorder.collect.CpuListener;
import dev.jfathom.recorder.collect.WalkedSample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the results of the walks, and picks the source of each thread's CPU samples: perf, or
 * suspension. A thread is handed over for a span of time, whatever its stacks are meanwhile:
 * replacing only the samples that perf cut short would undercount them.
 */
public final class Handover implements CpuListener {
  /** The source that threads are handed over to. */
  public interface Suspensions {
    /** Starts to sample a thread; null if it cannot be suspended. */
    @Nullable Lease take(int pid, int tid);

    boolean hasFailed();

    void processExited(int pid);
  }

  /** The sampling of one thread by suspension. */
  public interface Lease {
    /** Adds these samples to the weight of the thread's next snapshots. */
    void addMissed(int samples);

    /** Whether the kernel has refused to let us suspend the thread. */
    boolean isRefused();

    void end();
  }

  /**
   * A thread returns to perf after this long without needing suspension. The time doubles with each
   * further handover.
   */
  static final long FIRST_PATIENCE_NANOS = 1_000_000_000;

  private static final long MAX_PATIENCE_NANOS = 64 * FIRST_PATIENCE_NANOS;

  /** The threads of a pool return to perf once none of them has needed suspension for this long. */
  static final long POOL_PATIENCE_NANOS = 16 * FIRST_PATIENCE_NANOS;

  /**
   * The length of the opening of a recording. An attached process's first walks are slow, so if a
   * sample from the opening shows that a thread needs suspending, the handover is backdated to that
   * sample, and suspensions make up for perf's samples since then.
   */
  private static final long OPENING_NANOS = 100_000_000;

  private static final long SLOW_LAUNCH_NANOS = 2_000_000_000;

  /**
   * Each handed-over thread must be polled, so pools add no more once this many are handed over.
   */
  private static final int MAX_TAKEN_FOR_POOLS = 128;

  /**
   * A thread's latest span of being sampled by suspension. Perf's samples come in order, so earlier
   * spans no longer matter.
   */
  private static final class Span {
    @Nullable Lease lease;
    ThreadPools.@Nullable Pool pool;
    long from = Long.MAX_VALUE;
    long leasedFrom;
    long until;
    long lastNeeded;
    long patience = FIRST_PATIENCE_NANOS / 2;

    /** How many of perf's samples were dropped, minus how many suspension has supplied instead. */
    int balance;

    /** When to try again after a refusal. */
    long notBefore = Long.MIN_VALUE;

    boolean hasSamples;
  }

  private final Suspensions suspensions;
  private final boolean launched;
  private final @Nullable FailedCopies failedCopies;
  private final LongSupplier clock;
  private final ThreadPools pools;
  private final IntObjectHashMap<Span> spans = new IntObjectHashMap<>();
  private final List<Span> open = new ArrayList<>();
  private long startNanos;
  private long samples;
  private int sampledThreads;

  /** Until when new threads of a pool that needs suspending are expected. */
  private long newThreadsUntil = Long.MIN_VALUE;

  /** With BPF, a thread is handed over only if all its copies keep falling short. */
  public Handover(Suspensions suspensions, boolean launched, boolean usesBpf) {
    this(suspensions, launched, usesBpf, System::nanoTime, new ThreadPools(Handover::namesInProc));
  }

  Handover(
      Suspensions suspensions,
      boolean launched,
      boolean usesBpf,
      LongSupplier clock,
      ThreadPools pools) {
    failedCopies = usesBpf ? new FailedCopies() : null;
    this.suspensions = suspensions;
    this.launched = launched;
    this.clock = clock;
    this.pools = pools;
  }

  /** Perf has just been started. */
  public void start() {
    startNanos = clock.getAsLong();
  }

  /** How many samples have been taken by suspension. */
  public long samples() {
    return samples;
  }

  /** How many threads those samples are of. */
  public int sampledThreads() {
    return sampledThreads;
  }

  /** Whether events should be read without delay, since perf cannot sample some new threads. */
  public boolean expectsNewThreads() {
    return clock.getAsLong() < newThreadsUntil;
  }

  /** Gives threads back to perf. Call it when all samples from before this time have been seen. */
  public void review(long seenUntil) {
    for (int i = open.size() - 1; i >= 0; i--) {
      Span span = open.get(i);
      boolean isNeeded = seenUntil - span.lastNeeded <= span.patience || isActive(span.pool);
      if (span.lease != null && span.lease.isRefused()) {
        span.notBefore = seenUntil + span.patience;
        end(span);
      } else if (!isNeeded || suspensions.hasFailed()) {
        end(span);
      }
    }
  }

  @Override
  public boolean replaces(Sample sample) {
    Span span = sample.isFromSuspension() ? null : spans.get(sample.snapshot().tid());
    long time = sample.snapshot().timeNanos();
    if (span == null || time < span.from) {
      return false;
    }
    if (span.lease != null && time < span.leasedFrom) {
      span.lease.addMissed(1);
    }
    boolean isReplaced = span.lease != null || time < span.until;
    span.balance += isReplaced ? 1 : 0;
    return isReplaced;
  }

  @Override
  public void walked(WalkedSample walked) {
    Sample sample = walked.sample();
    if (failedCopies != null && !sample.isFromSuspension()) {
      boolean persists = failedCopies.persist(sample.snapshot(), walked.walk().stopReason());
      walked(sample, persists && !walked.target().isReaped() ? Need.THREAD : Need.NONE);
    } else {
      long age = sample.snapshot().timeNanos() - startNanos;
      walked(sample, Need.of(walked, launched && age < SLOW_LAUNCH_NANOS));
    }
  }

  void walked(Sample sample, Need need) {
    StackSnapshot snapshot = sample.snapshot();
    if (sample.isFromSuspension()) {
      count(spans.get(snapshot.tid()), (int) sample.weight());
    }
    if (need == Need.NONE) {
      return;
    }
    Span span = span(snapshot.tid());
    span.lastNeeded = clock.getAsLong();
    take(span, snapshot.pid(), snapshot.tid(), snapshot.timeNanos());
    if (need == Need.POOL && span.pool == null) {
      span.pool = pools.poolOf(snapshot.pid(), snapshot.tid());
    }
    if (span.pool != null) {
      activate(span.pool, snapshot);
    }
  }

  @Override
  public void threadStarted(int pid, int tid) {
    threadNamed(pid, tid, ThreadPools.UNNAMED);
  }

  @Override
  public void threadNamed(int pid, int tid, String name) {
    ThreadPools.Pool pool = pools.named(pid, tid, name);
    Span span = spans.get(tid);
    if (span != null && span.pool != null && span.pool.stem.equals(ThreadPools.UNNAMED)) {
      span.pool = pool;
    }
    if (pool != null && isActive(pool) && (span == null || span.lease == null)) {
      newThreadsUntil = clock.getAsLong() + POOL_PATIENCE_NANOS;
      takeForPool(pool, pid, tid, clock.getAsLong());
    }
  }

  @Override
  public void threadExited(int pid, int tid) {
    pools.exited(pid, tid);
    if (failedCopies != null) {
      failedCopies.forget(tid);
    }
    Span span = spans.remove(tid);
    if (span != null) {
      end(span);
      if (span.pool != null) {
        span.pool.balance += span.balance;
      }
    }
    if (pid == tid) {
      suspensions.processExited(pid);
    }
  }

  private void count(@Nullable Span span, int weight) {
    samples += weight;
    if (span != null) {
      span.balance -= weight;
      sampledThreads += weight > 0 && !span.hasSamples ? 1 : 0;
      span.hasSamples |= weight > 0;
    }
  }

  private boolean isActive(ThreadPools.@Nullable Pool pool) {
    return pool != null && clock.getAsLong() < pool.activeUntil;
  }

  private void activate(ThreadPools.Pool pool, StackSnapshot cause) {
    boolean isNew = !isActive(pool);
    pool.activeUntil = clock.getAsLong() + POOL_PATIENCE_NANOS;
    if (isNew) {
      newThreadsUntil = clock.getAsLong() + FIRST_PATIENCE_NANOS;
      for (int tid : pools.threadsOf(cause.pid(), pool)) {
        takeForPool(pool, cause.pid(), tid, cause.timeNanos());
      }
    }
  }

  private void takeForPool(ThreadPools.Pool pool, int pid, int tid, long timeNanos) {
    if (open.size() < MAX_TAKEN_FOR_POOLS) {
      Span span = span(tid);
      span.pool = pool;
      take(span, pid, tid, timeNanos);
      if (span.lease != null) {
        span.lease.addMissed(pool.balance);
        span.balance += pool.balance;
        pool.balance = 0;
      }
    }
  }

  private Span span(int tid) {
    Span span = spans.get(tid);
    if (span == null) {
      span = new Span();
      span.lastNeeded = clock.getAsLong();
      spans.put(tid, span);
    }
    return span;
  }

  /** Hands a thread over to suspension. The time is that of the sample that shows the need. */
  private void take(Span span, int pid, int tid, long timeNanos) {
    if (span.lease != null || clock.getAsLong() < span.notBefore || suspensions.hasFailed()) {
      return;
    }
    span.patience = Math.min(2 * span.patience, MAX_PATIENCE_NANOS);
    span.lease = suspensions.take(pid, tid);
    if (span.lease == null) {
      span.notBefore = clock.getAsLong() + span.patience;
      return;
    }
    span.leasedFrom = clock.getAsLong();
    boolean isEarly = !launched && timeNanos - startNanos < OPENING_NANOS;
    span.from = isEarly ? timeNanos : span.leasedFrom;
    open.add(span);
  }

  private void end(Span span) {
    if (span.lease != null) {
      span.lease.end();
      span.lease = null;
      span.until = clock.getAsLong();
      open.remove(span);
    }
  }

  private static Map<Integer, String> namesInProc(int pid) {
    ProcessFiles files = new ProcessFiles(pid);
    Map<Integer, String> names = new HashMap<>();
    for (int tid : files.threads()) {
      files.comm(tid).ifPresent(name -> names.put(tid, name));
    }
    return names;
  }
}
