package dev.jfathom.recorder.suspend;

import dev.jfathom.recorder.threads.PolledThread;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;

/**
 * A thread that may be suspended. Once the sampler has it, others use only the thread-safe fields.
 */
final class WatchedThread extends PolledThread implements Handover.Lease {
  /**
   * How many bytes below its mapping still count as the stack, since a JVM unprotects its guard
   * pages during an overflow.
   */
  private static final int GUARD_ZONES = 16 << 10;

  /**
   * A refusal counts as lasting only after this many in a row over {@link #LASTING_NANOS}, since
   * another profiler may be tracing the thread for a moment.
   */
  private static final int LASTING_REFUSALS = 10;

  private static final long LASTING_NANOS = 500_000_000;

  /** A thread is worth polling while it uses {@link #BUSY_NANOS} of CPU time in this time. */
  private static final long REVIEW_NANOS = 2_000_000_000;

  private static final long BUSY_NANOS = 10_000_000;

  final WatchedProcess process;
  final BooleanSupplier isRunnable;
  final SampleWeights weights;
  final IntUnaryOperator inSystemCall = this::allowInSystemCall;

  /** Perf's samples from before {@link #startNow} that were dropped, and must be made up for. */
  private final AtomicInteger missedSamples = new AtomicInteger();

  /** Its id in its own pid namespace; 0 until {@link #readInnerId}. */
  int innerId;

  /** The address just above its own stack; 0 until the extent of that stack matters. */
  long controlBlock;

  /** The lowest address of its own stack; 0 until it has been located. */
  long stackFloor;

  String announcedName = "";

  /** Whether it is among those that the sampler polls. */
  boolean polled;

  /** Set to make the sampler stop polling it. */
  volatile boolean dismissed;

  /** Set by the sampler when the kernel keeps refusing to let us suspend the thread. */
  volatile boolean refused;

  /** The number of consecutive refusals. */
  private int refusals;

  private long firstRefusalNanos;
  private long systemNanos;
  private long reviewedAtNanos = System.nanoTime();
  private long cpuNanosAtReview;

  /** Call {@link #startNow} before it is polled. */
  WatchedThread(WatchedProcess process, int tid, long periodNanos) {
    super(process.pid(), tid);
    this.process = process;
    isRunnable = task::readRunnable;
    weights = new SampleWeights(periodNanos, ThreadLocalRandom.current().nextDouble());
  }

  @Override
  public void addMissed(int samples) {
    missedSamples.addAndGet(samples);
  }

  @Override
  public boolean isRefused() {
    return refused;
  }

  @Override
  public void end() {
    dismissed = true;
  }

  /** Leaves out the CPU time that it has used so far, and returns whether it is runnable. */
  boolean startNow() {
    boolean runnable = task.readClocks() && task.readRunnable();
    weights.startAt(task.cpuNanos(), task.queuedNanos(), task.systemNanos());
    systemNanos = task.systemNanos();
    beginReview(System.nanoTime());
    task.close();
    return runnable;
  }

  /**
   * Whether the thread, which has been suspended since its clocks were last read, was already
   * queued for a CPU at this time. It then stood where the scheduler had left it, which is not a
   * random place. The kernel adds a wait to the thread's total when the thread next runs.
   */
  boolean wasQueuedAt(long timeNanos) {
    long queuedBefore = task.queuedNanos();
    return task.readClocks() && task.queuedNanos() - queuedBefore > System.nanoTime() - timeNanos;
  }

  /** Call it ahead of a snapshot, since a delay there would miss the start of short runs. */
  void readInnerId() {
    if (innerId == 0) {
      innerId = process.files.innerThreadId(tid);
    }
  }

  /** Whether a thread that is not polled has become busy enough for that, by its last reading. */
  boolean isBusy(long nowNanos) {
    long used = task.cpuNanos() - cpuNanosAtReview;
    long elapsed = nowNanos - reviewedAtNanos;
    if (elapsed > REVIEW_NANOS) {
      beginReview(nowNanos);
    }
    return (double) used >= BUSY_NANOS * Math.max(1, (double) elapsed / REVIEW_NANOS);
  }

  /** Whether a polled thread is no longer busy enough to be polled. */
  boolean isIdle(long nowNanos) {
    return nowNanos - reviewedAtNanos > REVIEW_NANOS && !isBusy(nowNanos);
  }

  /** Takes the outcome of an attempt to suspend it. */
  void noteRefusal(boolean wasRefused, long nowNanos) {
    firstRefusalNanos = refusals == 0 ? nowNanos : firstRefusalNanos;
    refusals = wasRefused ? Math.min(refusals + 1, LASTING_REFUSALS) : 0;
    refused = refusals == LASTING_REFUSALS && nowNanos - firstRefusalNanos > LASTING_NANOS;
  }

  /**
   * Finds {@link #stackFloor} once the control block is known. Too slow to do during a suspension.
   */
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
  boolean readClocks() {
    if (!task.readClocks()) {
      return false;
    }
    weights.addMissed(missedSamples.getAndSet(0));
    process.explainedNanos += weights.advance(task.cpuNanos(), task.queuedNanos());
    process.explainedSystemNanos += task.systemNanos() - systemNanos;
    systemNanos = task.systemNanos();
    return true;
  }

  private void beginReview(long nowNanos) {
    reviewedAtNanos = nowNanos;
    cpuNanosAtReview = task.cpuNanos();
  }

  private int allowInSystemCall(int due) {
    return weights.allowInSystemCall(due, task.systemNanos());
  }
}
