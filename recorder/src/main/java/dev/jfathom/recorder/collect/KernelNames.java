package dev.jfathom.recorder.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** The recent names that the kernel has had for one thread, in order of time. */
final class KernelNames {
  /** The kernel cuts a name after this many bytes. */
  private static final int MAX_BYTES = 15;

  /**
   * Reports of the same name within this time count as one, since several perf events of one thread
   * can each report the same renaming.
   */
  private static final long REPEAT_NANOS = 20_000;

  /**
   * How long an old name is kept. Samples are walked well within this time, unless jfathom is
   * stalled.
   */
  private static final long KEPT_NANOS = 1_000_000_000;

  private static final int MAX_KEPT = 256;

  /** The time from one renaming to the next. */
  static final class Span {
    final long from;

    /** How many renamings came before it. */
    final long index;

    @Nullable String name;

    /** When the name was read from /proc; 0 if it came from a rename event. */
    long readAt;

    /** Whether the thread has this name only because its parent had. */
    boolean isInherited;

    @Nullable Span next;

    private Span(long from, long index) {
      this.from = from;
      this.index = index;
    }

    boolean contains(long timeNanos) {
      return timeNanos >= from && (next == null || timeNanos < next.from);
    }

    /**
     * Whether the thread is known to report its renamings to the kernel. The first renaming is no
     * proof, since the runtime may do that one when it starts the thread.
     */
    boolean isAmongRenamings() {
      return index > (next == null ? 1 : 0);
    }

    boolean mayBeCut() {
      return name != null && name.getBytes(UTF_8).length >= MAX_BYTES;
    }
  }

  private Span oldest = new Span(Long.MIN_VALUE, 0);
  private Span latest = oldest;

  Span latest() {
    return latest;
  }

  /** The span that contains this time; null if it is too old to have been kept. */
  @Nullable Span at(long timeNanos) {
    Span span = timeNanos >= latest.from ? latest : oldest;
    while (span != null && !span.contains(timeNanos)) {
      span = span.next;
    }
    return span;
  }

  /** Returns how long the previous name lasted; {@link Long#MAX_VALUE} if that is not known. */
  long renamed(String name, long timeNanos) {
    Span previous = latest;
    if (name.equals(previous.name) && timeNanos < previous.from + REPEAT_NANOS) {
      return Long.MAX_VALUE;
    }
    latest = new Span(Math.max(timeNanos, previous.from), previous.index + 1);
    latest.name = name;
    previous.next = latest;
    if (previous.readAt > timeNanos) {
      // The name was read from /proc after this renaming, so it is not the previous span's.
      previous.name = null;
    }
    while (oldest.next != null
        && (latest.index - oldest.index >= MAX_KEPT || oldest.next.from < timeNanos - KEPT_NANOS)) {
      oldest = oldest.next;
    }
    return previous.index < 2 ? Long.MAX_VALUE : latest.from - previous.from;
  }
}
