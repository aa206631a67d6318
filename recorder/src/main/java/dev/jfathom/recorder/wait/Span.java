package dev.jfathom.recorder.wait;

import com.carrotsearch.hppc.LongArrayDeque;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.recorder.collect.KeptStack;
import dev.jfathom.recorder.collect.KeptThread;
import org.jspecify.annotations.Nullable;

/** The time of one thread that {@link Spans} has not yet written as rows. */
final class Span {
  final int pid;
  final int tid;

  /**
   * The stack of the thread's wait; null unless it has waited since {@link #firstTick} in a way
   * that the event counts.
   */
  @Nullable KeptStack waitingAt;

  /** The thread under its name in that wait. */
  @Nullable KeptThread waitingAs;

  /** When that name was last read. */
  long namedNanos;

  ThreadState state = ThreadState.RUNNING;
  long firstTick;

  /** Up to this tick the thread counts as one that has waited recently. */
  long contendsUntilTick;

  /** The ticks at which it ran, and that have no stack yet. Each is followed by its count. */
  @Nullable LongArrayDeque runningTicks;

  @Nullable KeptStack lastRanAt;

  /** The thread under the name that it had at that stack. Null until it is first found running. */
  @Nullable KeptThread lastRanAs;

  Span(int pid, int tid) {
    this.pid = pid;
    this.tid = tid;
  }
}
