package dev.jfathom.core.profile;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a series of samples measures.
 *
 * @param name as users give it to {@code -e}
 * @param interval the usual distance between samples in the kind's unit; 0 if there is none
 */
public record Event(Kind kind, String name, long interval) {
  /** The event of a file that does not say what it counts, such as collapsed stacks. */
  public static final Event UNKNOWN = new Event(Kind.COUNTER, "samples", 1);

  /**
   * The longest time that one poll usually accounts for, in a thread whose stack keeps changing.
   */
  public static final long LONGEST_POLL_NANOS = 100_000_000;

  private static final Pattern SCALE = Pattern.compile(" x(10{1,9})$");

  /** What a sample's weight counts. */
  public enum Unit {
    NANOSECONDS,
    BYTES,
    EVENTS
  }

  /** The kinds of event that output formats treat differently. */
  public enum Kind {
    CPU(Unit.NANOSECONDS),
    /** Elapsed time of every thread, running or not. */
    WALL(Unit.NANOSECONDS),
    /** Allocated bytes. The innermost frame is the class, where it is known. */
    ALLOC(Unit.BYTES),
    /** Time spent waiting for locks. The innermost frame is the lock's class, where it is known. */
    LOCK(Unit.NANOSECONDS),
    /** Anything else that is counted, such as page faults or calls of a function. */
    COUNTER(Unit.EVENTS);

    private final Unit unit;

    Kind(Unit unit) {
      this.unit = unit;
    }
  }

  /**
   * The event of stacks whose fractional counts were multiplied by {@code scale} to be integers.
   */
  public static Event scaledCounts(String name, long scale) {
    return new Event(Kind.COUNTER, scale == 1 ? name : name + " x" + scale, 1);
  }

  /** The factor that was given to {@link #scaledCounts}; 1 for any other event. */
  public long scale() {
    Matcher suffix = SCALE.matcher(name);
    return suffix.find() ? Long.parseLong(suffix.group(1)) : 1;
  }

  /** An interval too long for nanoseconds becomes the longest that fits. */
  public static Event cpu(Duration interval) {
    return new Event(Kind.CPU, "cpu", NANOSECONDS.convert(interval));
  }

  public Event withInterval(long other) {
    return new Event(kind, name, other);
  }

  public Unit unit() {
    return kind.unit;
  }

  /** Whether each row is one wait for a lock that was timed, as in the JDK's recordings. */
  public boolean isTimedWaits() {
    return kind == Kind.LOCK && interval == 0;
  }

  /** The time between the samples of one row; 0 if a row is a point in time. */
  public long stepNanos() {
    return kind == Kind.WALL || kind == Kind.LOCK ? interval : 0;
  }
}
