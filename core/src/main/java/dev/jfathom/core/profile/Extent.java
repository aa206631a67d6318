package dev.jfathom.core.profile;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/**
 * Which part of its target's life a profile covers.
 *
 * @param joined what was recorded, if the file holds several recordings or has gaps; else empty
 */
public record Extent(Start start, End end, List<Span> joined) {
  public static final Extent UNKNOWN = new Extent(Start.UNKNOWN, End.UNKNOWN);

  /** How a profile starts. JFR files store these names. */
  public enum Start {
    /** With the target's launch. */
    LAUNCH,
    /** By attaching to a target that was running. */
    ATTACH,
    /** Where an earlier slice of the same recording ended. */
    CONTINUED,
    UNKNOWN
  }

  /** How a profile ends. JFR files store these names. */
  public enum End {
    /** With the target's exit. */
    EXIT,
    /** As planned, while the target ran on. */
    STOP,
    /** The recording was meant to continue. A file that ends like this was interrupted. */
    UNFINISHED,
    UNKNOWN
  }

  /**
   * A time that was recorded without a gap.
   *
   * @param resumes whether it belongs to the same recording as an earlier span
   */
  public record Span(Instant start, Instant end, boolean resumes) {}

  public Extent {
    joined = joined.stream().sorted(Comparator.comparing(Span::start)).toList();
  }

  public Extent(Start start, End end) {
    this(start, end, List.of());
  }

  public Extent withEnd(End other) {
    return new Extent(start, other, joined);
  }

  /** The number of recordings that reach into a time range; at least 1. */
  int recordingsIn(Instant from, Instant to) {
    long count =
        joined.stream()
            .filter(
                span -> !span.resumes() && span.start().isBefore(to) && span.end().isAfter(from))
            .count();
    return (int) Math.max(1, count);
  }

  /** How much of a time range any of the recordings covers. */
  Duration coveredIn(Instant from, Instant to) {
    if (joined.isEmpty()) {
      return Duration.between(from, to);
    }
    Duration covered = Duration.ZERO;
    Instant reached = from;
    for (Span span : joined) {
      Instant begin = span.start().isAfter(reached) ? span.start() : reached;
      Instant finish = span.end().isBefore(to) ? span.end() : to;
      if (finish.isAfter(begin)) {
        covered = covered.plus(Duration.between(begin, finish));
        reached = finish;
      }
    }
    return covered;
  }
}
