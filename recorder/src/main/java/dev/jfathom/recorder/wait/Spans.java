package dev.jfathom.recorder.wait;

import com.carrotsearch.hppc.LongArrayDeque;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.recorder.collect.KeptStack;
import dev.jfathom.recorder.collect.KeptThread;
import dev.jfathom.recorder.collect.SeriesWriter;
import dev.jfathom.recorder.collect.Stacks;
import dev.jfathom.recorder.wait.Doing.Other;
import dev.jfathom.recorder.wait.Doing.Runs;
import dev.jfathom.recorder.wait.Doing.Waiting;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns what polls have found into rows. Time is divided into ticks of one interval, and a poll's
 * result applies to the ticks since the previous poll. A wait becomes one row when it ends. A tick
 * at which a thread ran gets the stack of its next CPU sample, unless the poll got a stack.
 *
 * <p>The end of a slice cuts its last tick short, and the next slice starts with a new one.
 */
final class Spans {
  private static final String NO_CPU_SAMPLE = "[running between CPU samples]";

  private static final String LATE = "[jfathom was late]";

  /**
   * If polls are always rare, one poll may cover up to this many times the usual number of ticks.
   */
  private static final int MAX_OVER_USUAL = 4;

  private static final int POLLS_TO_SETTLE = 8;

  private static final double MOSTLY = 0.9;

  /**
   * A thread that runs for this many ticks with no CPU sample gets the stack of its previous one.
   */
  private static final int MAX_RUNNING_TICKS = 1024;

  /** A thread that has waited this recently may have done so again while a poll was late. */
  private static final long CONTENDS_NANOS = 1_000_000_000;

  /** The names of waiting threads are read this often, since other threads can change them. */
  private static final long NAME_CHECK_NANOS = 100_000_000;

  /**
   * With many threads, the interval between reads of their names is this times their number, to
   * bound the cost.
   */
  private static final long NAME_CHECK_NANOS_PER_THREAD = 2_500_000;

  /** Reads a thread's name. */
  interface Namer {
    KeptThread threadNow(int pid, int tid);
  }

  /**
   * What a poll has found of one thread.
   *
   * @param named the thread under the name that it had when its stack was last copied
   * @param isCorrection whether it replaces a doubtful result of the same wait
   * @param busyNanos as {@link PolledThread#busyNanos()}
   */
  record Result(Doing doing, @Nullable KeptThread named, boolean isCorrection, long busyNanos) {}

  private final SeriesWriter writer;
  private final Stacks stacks;
  private final Namer namer;
  private final long intervalNanos;
  private final boolean isWall;
  private long sliceStartNanos;
  private long pollNanos;

  /** When tick 0 would have begun, had no tick been cut short. */
  private long startNanos;

  /** The present poll's result applies to the ticks in [fromTick, toTick). */
  private long fromTick;

  private long toTick;
  private double usualTicks = 1;
  private long waiting;
  private long samples;

  Spans(SeriesWriter writer, Stacks stacks, Namer namer) {
    this.stacks = stacks;
    this.namer = namer;
    this.writer = writer;
    intervalNanos = writer.event().interval();
    isWall = writer.event().kind() == Event.Kind.WALL;
  }

  /** When the first tick that no poll has decided begins. */
  long nextTickNanos() {
    if (sliceStartNanos != writer.sliceStartNanos()) {
      sliceStartNanos = writer.sliceStartNanos();
      startNanos = sliceStartNanos - toTick * intervalNanos;
    }
    return timeOf(toTick);
  }

  /** Starts a poll, and returns how many ticks its result applies to. */
  long beginPoll(long now) {
    pollNanos = now;
    toTick += Math.max(0, Math.floorDiv(now - nextTickNanos(), intervalNanos) + 1);
    return toTick - fromTick;
  }

  private long maxTicks() {
    return Math.max(
        Math.ceilDiv(Event.LONGEST_POLL_NANOS, intervalNanos) + 1,
        (long) (MAX_OVER_USUAL * usualTicks));
  }

  void endPoll() {
    usualTicks += (Math.min(toTick - fromTick, maxTicks()) - usualTicks) / POLLS_TO_SETTLE;
    samples += waiting * (toTick - fromTick);
    fromTick = toTick;
  }

  long samples() {
    return samples;
  }

  void found(Span span, Result result) {
    Doing doing = result.doing();
    Waiting wait = doing instanceof Waiting found ? found : null;
    boolean runs = isWall && (doing == Other.RUNNING || doing instanceof Runs);
    if (wait != null && span.waitingAt != null && result.isCorrection()) {
      span.waitingAt = wait.stack();
      span.state = wait.state();
    }
    KeptThread named = result.named();
    span.namedNanos = pollNanos;
    boolean isSameWait =
        span.waitingAt != null
            && wait != null
            && span.state == wait.state()
            && stacks.numberOf(span.waitingAt) == stacks.numberOf(wait.stack());
    double busy = (double) result.busyNanos() / (intervalNanos * Math.max(1, toTick - fromTick));
    boolean isUnchanged = isSameWait ? busy < 1 - MOSTLY : runs && busy > MOSTLY;
    if (wait != null || span.waitingAt != null) {
      span.contendsUntilTick = toTick + Math.ceilDiv(CONTENDS_NANOS, intervalNanos);
    }
    if (!isUnchanged && (runs || fromTick < span.contendsUntilTick)) {
      skipLateTicks(span, result.busyNanos() < 0);
    }
    if (!isSameWait || !Objects.equals(named, span.waitingAs)) {
      waits(span, wait);
      span.waitingAs = named;
    }
    if (runs) {
      runs(span);
    }
    if (named != null && doing instanceof Runs(KeptStack stack, boolean computes)) {
      if (computes) {
        span.lastRanAt = stack;
        span.lastRanAs = named;
      }
      writeLatestRun(span, named, stack);
    }
  }

  /** For a thread that has not run: whether another has renamed it during its wait. */
  boolean wasRenamed(Span span, int threads) {
    long pause = Math.max(NAME_CHECK_NANOS, threads * NAME_CHECK_NANOS_PER_THREAD);
    if (span.waitingAt == null || pollNanos - span.namedNanos < pause) {
      return false;
    }
    span.namedNanos = pollNanos;
    return !namer.threadNow(span.pid, span.tid).equals(span.waitingAs);
  }

  void exited(Span span) {
    flush(span);
    waits(span, null);
  }

  /** Marks the ticks that a late poll missed, since it is unknown what the thread did in them. */
  private void skipLateTicks(Span span, boolean isNew) {
    long late = toTick - fromTick - maxTicks();
    if (late > 0 && span.firstTick <= fromTick) {
      writeWait(span);
      if (!isNew) {
        write(
            namer.threadNow(span.pid, span.tid),
            fromTick,
            late,
            stacks.unsampled(LATE),
            ThreadState.SLEEPING);
      }
      span.firstTick += late;
    }
  }

  private void waits(Span span, @Nullable Waiting wait) {
    writeWait(span);
    waiting += (wait == null ? 0 : 1) - (span.waitingAt == null ? 0 : 1);
    span.waitingAt = wait == null ? null : wait.stack();
    if (wait != null) {
      span.state = wait.state();
    }
  }

  private void runs(Span span) {
    if (span.runningTicks == null) {
      span.runningTicks = new LongArrayDeque();
    }
    if (span.lastRanAt == null) {
      span.lastRanAs = namer.threadNow(span.pid, span.tid);
    }
    // A poll can come to a thread twice.
    long first = Math.max(fromTick, span.firstTick);
    if (first < toTick) {
      span.runningTicks.addLast(first, toTick - first);
      samples += toTick - first;
      span.firstTick = toTick;
    }
    if (span.runningTicks.size() >= 2 * MAX_RUNNING_TICKS) {
      writeRunning(span, Long.MAX_VALUE);
    }
  }

  void cpuSample(Span span, long timeNanos, KeptThread named, KeptStack stack) {
    span.lastRanAs = named;
    span.lastRanAt = stack.copyInto(span.lastRanAt);
    writeRunning(span, (timeNanos - startNanos) / intervalNanos);
  }

  /** Writes all that is known of a thread, between two polls. Its wait goes on. */
  void flush(Span span) {
    writeWait(span);
    writeRunning(span, Long.MAX_VALUE);
    if (span.lastRanAt != null) {
      stacks.numberOf(span.lastRanAt);
    }
  }

  private void writeWait(Span span) {
    if (span.waitingAt != null && span.waitingAs != null && span.firstTick < fromTick) {
      write(span.waitingAs, span.firstTick, fromTick - span.firstTick, span.waitingAt, span.state);
    }
    span.firstTick = Math.max(span.firstTick, fromTick);
  }

  /** Writes the present poll's ticks with its stack. Earlier ticks still wait for a CPU sample. */
  private void writeLatestRun(Span span, KeptThread named, KeptStack stack) {
    LongArrayDeque ticks = span.runningTicks;
    if (ticks != null && !ticks.isEmpty()) {
      long count = ticks.removeLast();
      write(named, ticks.removeLast(), count, stack, ThreadState.RUNNING);
    }
  }

  private void writeRunning(Span span, long lastTick) {
    LongArrayDeque ticks = span.runningTicks;
    while (ticks != null
        && span.lastRanAs != null
        && !ticks.isEmpty()
        && ticks.getFirst() <= lastTick) {
      KeptStack stack = span.lastRanAt == null ? stacks.unsampled(NO_CPU_SAMPLE) : span.lastRanAt;
      write(span.lastRanAs, ticks.removeFirst(), ticks.removeFirst(), stack, ThreadState.RUNNING);
    }
  }

  private void write(KeptThread thread, long tick, long count, KeptStack stack, ThreadState state) {
    writer.add(timeOf(tick), thread, stack, Math.clamp(count, 0, Integer.MAX_VALUE), state);
  }

  private long timeOf(long tick) {
    return startNanos + tick * intervalNanos;
  }
}
