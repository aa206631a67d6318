package dev.jfathom.recorder.stop;

import dev.jfathom.linux.proc.TaskReader;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;

/** A thread that may be held. Once the sampler has it, others use only the thread-safe fields. */
final class WatchedThread {
  /** A JVM opens the pages below a stack while it handles an overflow. */
  private static final int GUARD_ZONES = 16 << 10;

  /** Fewer refusals, or in less time, may only mean that another profiler has it for a moment. */
  private static final int LASTING_REFUSALS = 10;

  private static final long LASTING_NANOS = 500_000_000;

  /** A thread is worth polling while it uses {@link #BUSY_NANOS} of CPU time in this time. */
  private static final long REVIEW_NANOS = 2_000_000_000;

  private static final long BUSY_NANOS = 10_000_000;

  final WatchedProcess process;
  final int tid;
  final TaskReader gauge;
  final BooleanSupplier isRunnable;
  final Account account;
  final IntUnaryOperator inSystemCall = this::allowInSystemCall;

  /** Samples of perf's that were dropped though they came before {@link #startNow}. */
  final AtomicInteger owedSamples = new AtomicInteger();

  /** Its id in its own pid namespace; 0 until {@link #readInnerId}. */
  int innerId;

  /** The room that its stack has needed lately. */
  int stackCapacity;

  /** The most that a hook has saved of it. */
  int savedCapacity;

  /** The address just above its own stack; 0 until the extent of that stack matters. */
  long controlBlock;

  /** The lowest address of its own stack; 0 until it has been located. */
  long stackFloor;

  String announcedName = "";

  /** The number of the latest sweep that listed it. */
  int listedInSweep;

  /** Whether it is among those that the sampler looks at. */
  boolean polled;

  /** Set to make the sampler let go of it. */
  volatile boolean dismissed;

  /** Set by the sampler when the thread turns out not to be ours to hold. */
  volatile boolean refused;

  /** In a row. */
  private int refusals;

  private long firstRefusalNanos;
  private long systemNanos;
  private long reviewedAtNanos = System.nanoTime();
  private long cpuNanosAtReview;

  /** Call {@link #startNow} before it is polled. */
  WatchedThread(WatchedProcess process, int tid, long periodNanos) {
    this.process = process;
    this.tid = tid;
    gauge = new TaskReader(process.pid(), tid);
    isRunnable = gauge::readRunnable;
    account = new Account(periodNanos, ThreadLocalRandom.current().nextDouble());
  }

  /** Leaves out the CPU time that it has used so far, and returns whether it is runnable. */
  boolean startNow() {
    boolean runnable = gauge.readClocks() && gauge.readRunnable();
    account.startAt(gauge.cpuNanos(), gauge.queuedNanos(), gauge.systemNanos());
    systemNanos = gauge.systemNanos();
    beginReview(System.nanoTime());
    gauge.close();
    return runnable;
  }

  /**
   * Whether the thread, which has been suspended since its clocks were last read, was already
   * queued for a CPU at this time. It then stood where the scheduler had left it, which is not a
   * random place. The kernel adds a wait to the thread's total when the thread next runs.
   */
  boolean wasQueuedAt(long timeNanos) {
    long queuedBefore = gauge.queuedNanos();
    return gauge.readClocks() && gauge.queuedNanos() - queuedBefore > System.nanoTime() - timeNanos;
  }

  /** Reads its clocks. False for a thread that has been woken, but has not yet got a CPU. */
  boolean hasRunSinceLastReading() {
    long runs = gauge.runs();
    long cpuNanos = gauge.cpuNanos();
    return gauge.readClocks()
        && (runs == 0 || gauge.runs() != runs || gauge.cpuNanos() != cpuNanos);
  }

  /** Call it ahead of a snapshot, since a delay there would miss the start of short runs. */
  void readInnerId() {
    if (innerId == 0) {
      innerId = process.files.innerThreadId(tid);
    }
  }

  /** Whether a thread that is not polled has become worth it, by its clocks as last read. */
  boolean isBusy(long nowNanos) {
    long used = gauge.cpuNanos() - cpuNanosAtReview;
    long elapsed = nowNanos - reviewedAtNanos;
    if (elapsed > REVIEW_NANOS) {
      beginReview(nowNanos);
    }
    return (double) used >= BUSY_NANOS * Math.max(1, (double) elapsed / REVIEW_NANOS);
  }

  /** Whether a polled thread is no longer worth it. */
  boolean isIdle(long nowNanos) {
    return nowNanos - reviewedAtNanos > REVIEW_NANOS && !isBusy(nowNanos);
  }

  /** Takes the outcome of an attempt to hold it. */
  void noteRefusal(boolean wasRefused, long nowNanos) {
    firstRefusalNanos = refusals == 0 ? nowNanos : firstRefusalNanos;
    refusals = wasRefused ? Math.min(refusals + 1, LASTING_REFUSALS) : 0;
    refused = refusals == LASTING_REFUSALS && nowNanos - firstRefusalNanos > LASTING_NANOS;
  }

  /** Finds the floor, once the control block is known. Too slow for the time of a hold. */
  void locateStack() {
    if (controlBlock != 0 && stackFloor == 0) {
      stackFloor =
          process.files.mappings().stream()
              .filter(mapping -> mapping.start() < controlBlock && controlBlock <= mapping.end())
              .mapToLong(mapping -> mapping.start() - GUARD_ZONES)
              .findFirst()
              .orElse(controlBlock);
    }
  }

  /** Reads its clocks; false if it has gone. */
  boolean advance() {
    if (!gauge.readClocks()) {
      return false;
    }
    account.owe(owedSamples.getAndSet(0));
    process.explainedNanos += account.advance(gauge.cpuNanos(), gauge.queuedNanos());
    process.explainedSystemNanos += gauge.systemNanos() - systemNanos;
    systemNanos = gauge.systemNanos();
    return true;
  }

  private void beginReview(long nowNanos) {
    reviewedAtNanos = nowNanos;
    cpuNanosAtReview = gauge.cpuNanos();
  }

  private int allowInSystemCall(int due) {
    return account.allowInSystemCall(due, gauge.systemNanos());
  }
}
