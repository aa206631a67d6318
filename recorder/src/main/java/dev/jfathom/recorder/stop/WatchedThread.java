package dev.jfathom.recorder.stop;

import dev.jfathom.linux.proc.ThreadGauge;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** A thread that may be held. Once the sampler has it, others use only the thread-safe fields. */
final class WatchedThread {
  static final long GONE = -1;

  /** A JVM opens the pages below a stack while it handles an overflow. */
  private static final int GUARD_ZONES = 16 << 10;

  /** Fewer refusals, or in less time, may only mean that another profiler has it for a moment. */
  private static final int LASTING_REFUSALS = 10;

  private static final long LASTING_NANOS = 500_000_000;

  final WatchedProcess process;
  final int tid;
  final ThreadGauge gauge;
  final BooleanSupplier isRunnable;
  final Account account;

  /** Samples of perf's that were dropped though they came before {@link #startNow}. */
  final AtomicInteger owedSamples = new AtomicInteger();

  /** Its id in its own pid namespace; 0 until it is first held. */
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
  long lastRanNanos;

  /** Whether it is among those that the sampler looks at. */
  boolean polled;

  /** Set to make the sampler let go of it. */
  volatile boolean dismissed;

  /** Set by the sampler when the thread turns out not to be ours to hold. */
  volatile boolean refused;

  /** In a row. */
  private int refusals;

  private long firstRefusalNanos;

  /** All the CPU time that the thread has ever used is still to be sampled. */
  WatchedThread(WatchedProcess process, int tid, long periodNanos) {
    this.process = process;
    this.tid = tid;
    gauge = new ThreadGauge(process.pid(), tid);
    isRunnable = gauge::readRunnable;
    account = new Account(periodNanos, ThreadLocalRandom.current().nextDouble());
  }

  /** Leaves out the CPU time that it has used so far, and returns whether it is runnable. */
  boolean startNow() {
    boolean runnable = gauge.readClocks() && gauge.readRunnable();
    account.startAt(gauge.cpuNanos(), gauge.queuedNanos(), gauge.systemNanos());
    gauge.close();
    return runnable;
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

  /** Reads its clocks, and returns the CPU time that it has used since the last time, or GONE. */
  long advance() {
    if (!gauge.readClocks()) {
      return GONE;
    }
    account.owe(owedSamples.getAndSet(0));
    long used = account.advance(gauge.cpuNanos(), gauge.queuedNanos());
    process.explainedNanos += used;
    return used;
  }
}
