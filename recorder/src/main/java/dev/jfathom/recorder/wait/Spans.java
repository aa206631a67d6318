package dev.jfathom.recorder.wait;

import com.carrotsearch.hppc.LongArrayDeque;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.recorder.collect.KeptStack;
import dev.jfathom.recorder.collect.KeptThread;
import dev.jfathom.recorder.collect.SeriesWriter;
import dev.jfathom.recorder.wait.WaitReader.Doing;
import dev.jfathom.recorder.wait.WaitReader.Other;
import dev.jfathom.recorder.wait.WaitReader.Runs;
import dev.jfathom.recorder.wait.WaitReader.Waiting;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns what looks have found into rows. Time is divided into ticks of one interval, and a look's
 * result applies to the ticks since the previous look. A wait becomes one row when it ends. A tick
 * at which a thread ran gets the stack of its next CPU sample, unless the look got a stack.
 *
 * <p>The end of a slice cuts its last tick short, and the next slice starts with a new one.
 */
final class Spans {
  private static final String NO_CPU_SAMPLE = "[running between CPU samples]";

  private static final String LATE = "[jfathom was late]";

  /** Where all looks are rare, one may stand for this many times the usual ticks. */
  private static final int MAX_OVER_USUAL = 4;

  private static final int LOOKS_TO_SETTLE = 8;

  private static final double MOSTLY = 0.9;

  /** A thread that runs for this long with no CPU sample gets its previous one. */
  private static final int MAX_RUNNING_TICKS = 1024;

  /** A thread that has waited this recently may have done so again while a look was late. */
  private static final long CONTENDS_NANOS = 1_000_000_000;

  private static final long NAME_CHECK_NANOS = 100_000_000;

  private final SeriesWriter writer;
  private final long intervalNanos;
  private final boolean isWall;
  private long sliceStartNanos;
  private long lookNanos;

  /** When tick 0 would have begun, had no tick been cut short. */
  private long startNanos;

  /** The present look's result applies to the ticks in [fromTick, toTick). */
  private long fromTick;

  private long toTick;
  private double usualTicks = 1;
  private long waiting;
  private long samples;

  Spans(SeriesWriter writer) {
    this.writer = writer;
    intervalNanos = writer.event().interval();
    isWall = writer.event().kind() == Event.Kind.WALL;
  }

  /** When the first tick that no look has decided begins. */
  long nextTickNanos() {
    if (sliceStartNanos != writer.sliceStartNanos()) {
      sliceStartNanos = writer.sliceStartNanos();
      startNanos = sliceStartNanos - toTick * intervalNanos;
    }
    return timeOf(toTick);
  }

  /** Returns how many ticks it decides. */
  long beginLook(long now) {
    lookNanos = now;
    toTick += Math.max(0, Math.floorDiv(now - nextTickNanos(), intervalNanos) + 1);
    return toTick - fromTick;
  }

  private long maxTicks() {
    return Math.max(
        Math.ceilDiv(Event.LONGEST_LOOK_NANOS, intervalNanos) + 1,
        (long) (MAX_OVER_USUAL * usualTicks));
  }

  void endLook() {
    usualTicks += (Math.min(toTick - fromTick, maxTicks()) - usualTicks) / LOOKS_TO_SETTLE;
    samples += waiting * (toTick - fromTick);
    fromTick = toTick;
  }

  long samples() {
    return samples;
  }

  void found(PolledThread thread, Doing doing) {
    Waiting wait = doing instanceof Waiting found ? found : null;
    boolean runs = isWall && (doing == Other.RUNNING || doing instanceof Runs);
    if (wait != null && thread.waitingAt != null && thread.isCorrection) {
      thread.waitingAt = wait.stack();
      thread.state = wait.state();
    }
    KeptThread named = thread.foundAs;
    thread.namedNanos = lookNanos;
    boolean isSameWait =
        thread.waitingAt != null
            && wait != null
            && thread.state == wait.state()
            && writer.numberOf(thread.waitingAt) == writer.numberOf(wait.stack());
    double busy = (double) thread.busyNanos / (intervalNanos * Math.max(1, toTick - fromTick));
    boolean keptAtIt = isSameWait ? busy < 1 - MOSTLY : runs && busy > MOSTLY;
    if (wait != null || thread.waitingAt != null) {
      thread.contendsUntilTick = toTick + Math.ceilDiv(CONTENDS_NANOS, intervalNanos);
    }
    if (!keptAtIt && (runs || fromTick < thread.contendsUntilTick)) {
      skipLateTicks(thread);
    }
    if (!isSameWait || !Objects.equals(named, thread.waitingAs)) {
      waits(thread, wait);
      thread.waitingAs = named;
    }
    if (runs) {
      runs(thread);
    }
    if (named != null && doing instanceof Runs(KeptStack stack, boolean computes)) {
      if (computes) {
        thread.lastRanAt = stack;
        thread.lastRanAs = named;
      }
      writeLatestRun(thread, named, stack);
    }
  }

  /** For a thread that has not run: whether another has renamed it during its wait. */
  boolean wasRenamed(PolledThread thread) {
    if (thread.waitingAt == null || lookNanos - thread.namedNanos < NAME_CHECK_NANOS) {
      return false;
    }
    thread.namedNanos = lookNanos;
    return !writer.threadNow(thread.pid, thread.tid).equals(thread.waitingAs);
  }

  void exited(PolledThread thread) {
    flush(thread);
    waits(thread, null);
  }

  /** A look that comes late cannot tell what a thread that has changed did meanwhile. */
  private void skipLateTicks(PolledThread thread) {
    long late = toTick - fromTick - maxTicks();
    if (late > 0 && thread.firstTick <= fromTick) {
      writeWait(thread);
      if (thread.busyNanos >= 0) {
        write(
            writer.threadNow(thread.pid, thread.tid),
            fromTick,
            late,
            writer.unsampled(LATE),
            ThreadState.SLEEPING);
      }
      thread.firstTick += late;
    }
  }

  private void waits(PolledThread thread, @Nullable Waiting wait) {
    writeWait(thread);
    waiting += (wait == null ? 0 : 1) - (thread.waitingAt == null ? 0 : 1);
    thread.waitingAt = wait == null ? null : wait.stack();
    if (wait != null) {
      thread.state = wait.state();
    }
  }

  private void runs(PolledThread thread) {
    if (thread.runningTicks == null) {
      thread.runningTicks = new LongArrayDeque();
    }
    if (thread.lastRanAt == null) {
      thread.lastRanAs = writer.threadNow(thread.pid, thread.tid);
    }
    // A look can come to a thread twice.
    long first = Math.max(fromTick, thread.firstTick);
    if (first < toTick) {
      thread.runningTicks.addLast(first, toTick - first);
      samples += toTick - first;
      thread.firstTick = toTick;
    }
    if (thread.runningTicks.size() >= 2 * MAX_RUNNING_TICKS) {
      writeRunning(thread, Long.MAX_VALUE);
    }
  }

  void cpuSample(PolledThread thread, long timeNanos, KeptThread named, KeptStack stack) {
    thread.lastSampledNanos = timeNanos;
    thread.lastRanAs = named;
    thread.lastRanAt = stack.copyInto(thread.lastRanAt);
    writeRunning(thread, (timeNanos - startNanos) / intervalNanos);
  }

  /** Writes all that is known of a thread, between two looks. Its wait goes on. */
  void flush(PolledThread thread) {
    writeWait(thread);
    writeRunning(thread, Long.MAX_VALUE);
    if (thread.lastRanAt != null) {
      writer.numberOf(thread.lastRanAt);
    }
  }

  private void writeWait(PolledThread thread) {
    if (thread.waitingAt != null && thread.waitingAs != null && thread.firstTick < fromTick) {
      write(
          thread.waitingAs,
          thread.firstTick,
          fromTick - thread.firstTick,
          thread.waitingAt,
          thread.state);
    }
    thread.firstTick = Math.max(thread.firstTick, fromTick);
  }

  /** The present look has a stack of its own. The earlier ticks still wait for a CPU sample. */
  private void writeLatestRun(PolledThread thread, KeptThread named, KeptStack stack) {
    LongArrayDeque ticks = thread.runningTicks;
    if (ticks != null && !ticks.isEmpty()) {
      long count = ticks.removeLast();
      write(named, ticks.removeLast(), count, stack, ThreadState.RUNNING);
    }
  }

  private void writeRunning(PolledThread thread, long lastTick) {
    LongArrayDeque ticks = thread.runningTicks;
    while (ticks != null
        && thread.lastRanAs != null
        && !ticks.isEmpty()
        && ticks.getFirst() <= lastTick) {
      KeptStack stack =
          thread.lastRanAt == null ? writer.unsampled(NO_CPU_SAMPLE) : thread.lastRanAt;
      write(thread.lastRanAs, ticks.removeFirst(), ticks.removeFirst(), stack, ThreadState.RUNNING);
    }
  }

  private void write(KeptThread thread, long tick, long count, KeptStack stack, ThreadState state) {
    writer.add(timeOf(tick), thread, stack, Math.clamp(count, 0, Integer.MAX_VALUE), state);
  }

  private long timeOf(long tick) {
    return startNanos + tick * intervalNanos;
  }
}
