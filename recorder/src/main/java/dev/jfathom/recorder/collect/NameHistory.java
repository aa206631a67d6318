package dev.jfathom.recorder.collect;

import dev.jfathom.recorder.collect.KernelNames.Span;
import org.jspecify.annotations.Nullable;

/**
 * Works out which name one thread had at the time of a sample, from two sources.
 *
 * <ul>
 *   <li>The kernel reports the exact time of a renaming, but has only 15 bytes of the name. It is
 *       not told in JDK 8, for the main thread, or when one thread renames another.
 *   <li>A reading of the runtime's name is complete, but is made some time before or after the
 *       sample.
 * </ul>
 *
 * <p>A sample gets the name of the readings around it, provided that the kernel has reported no
 * renaming between it and them. If those differ, its name is {@link #UNKNOWN}.
 */
final class NameHistory {
  static final String UNKNOWN = "[being renamed]";

  private static final String UNNAMED = "unknown";

  /** What the launcher calls the main thread once its main method has returned. */
  private static final String AFTER_MAIN = "DestroyJavaVM";

  private static final String CUT = "...";
  private static final int READINGS = 16;

  /** A thread whose names last less than this is read every millisecond. */
  private static final long FREQUENT_NANOS = 5_000_000_000L;

  /**
   * Two equal readings can hide another name between them. So they count only if one is nearer to
   * the sample than the usual lifetime of the thread's names, divided by this.
   */
  private static final int LIFETIME_DIVISOR = 4;

  /**
   * Of two readings that differ, one counts if it is this near to the sample, and the other is so
   * far away that the renaming is unlikely to fall into that short time.
   */
  private static final long NEAR_NANOS = 1_000_000;

  private static final int FAR_FACTOR = 50;
  private static final int SMOOTHING = 4;

  /**
   * A sample's time with copies of the readings around it, which the history may drop meanwhile.
   */
  record Moment(
      NameHistory history,
      long timeNanos,
      @Nullable Span span,
      @Nullable String before,
      long beforeNanos,
      @Nullable String after,
      long afterNanos) {
    /** Whether it is worth waiting for later readings. */
    boolean needsMoreReadings(long nowNanos) {
      return !history.hasReadings()
          || (before == null
              && after != null
              && nowNanos - afterNanos < LIFETIME_DIVISOR * (afterNanos - timeNanos));
    }

    /** Call once the kernel's rename events up to the later reading have been delivered. */
    String name() {
      return history.nameAt(this);
    }
  }

  final KernelNames kernel = new KernelNames();

  // A ring buffer. Reading number n is at n % READINGS.
  private final @Nullable String[] names = new String[READINGS];
  private final long[] times = new long[READINGS];
  private long readings;

  private long firstChangedNanos = Long.MAX_VALUE;
  private long changedNanos = Long.MIN_VALUE;
  private long usualLifetime = Long.MAX_VALUE;
  private long longNamesChangeUntil = Long.MIN_VALUE;

  /** Whether the thread's runtime names each of its threads when that starts. */
  boolean isNamedByRuntime;

  boolean hasReadings() {
    return readings > 0;
  }

  void renamedInKernel(String name, long timeNanos) {
    if (kernel.renamed(name, timeNanos) < FREQUENT_NANOS && kernel.latest().mayBeCut()) {
      longNamesChangeUntil = timeNanos + FREQUENT_NANOS;
    }
  }

  /** Adds a reading of the runtime's name. Readings must come in order of time. */
  void read(String name, long timeNanos) {
    if (hasReadings() && !name.equals(name(readings - 1))) {
      if (changedNanos != Long.MIN_VALUE) {
        long lasted = timeNanos - changedNanos;
        usualLifetime =
            lasted < usualLifetime
                ? lasted
                : usualLifetime
                    + (Math.min(lasted, SMOOTHING * usualLifetime) - usualLifetime) / SMOOTHING;
      }
      changedNanos = timeNanos;
      if (!name.equals(AFTER_MAIN)) {
        firstChangedNanos = Math.min(firstChangedNanos, timeNanos);
      }
    } else if (readings > 1 && name.equals(name(readings - 2)) && !changesOften(timeNanos)) {
      // In a run of equal readings, only the first and the last are needed.
      readings--;
    }
    names[(int) (readings % READINGS)] = name;
    times[(int) (readings++ % READINGS)] = timeNanos;
  }

  /** Whether names would be missed unless the runtime's name is read often. */
  boolean changesOften(long nowNanos) {
    return hasReadings()
        && (lifetime(nowNanos) < FREQUENT_NANOS || nowNanos < longNamesChangeUntil);
  }

  /** The name if it is already certain, as for most samples of most threads; otherwise null. */
  @Nullable String steadyNameAt(long timeNanos) {
    boolean isSteady =
        readings > 1
            && time(readings - 2) <= timeNanos
            && timeNanos <= time(readings - 1)
            && time(readings - 2) >= kernel.latest().from
            && changedNanos != time(readings - 1)
            && !changesOften(timeNanos);
    return isSteady ? name(readings - 1) : null;
  }

  Moment momentOf(long timeNanos) {
    long after = readings;
    long oldest = Math.max(0, readings - READINGS);
    while (after > oldest && time(after - 1) >= timeNanos) {
      after--;
    }
    return new Moment(
        this,
        timeNanos,
        kernel.at(timeNanos),
        after > oldest ? name(after - 1) : null,
        time(after - 1),
        after < readings ? name(after) : null,
        time(after));
  }

  private String nameAt(Moment moment) {
    long time = moment.timeNanos();
    Span span = moment.span();
    if (span == null) {
      return UNKNOWN;
    }
    while (span.next != null
        && (span.next.from <= time || (span.isInherited && isNamedByRuntime))) {
      span = span.next;
    }
    Moment later = moment.after() == null ? momentOf(time) : moment;
    String before = span.contains(moment.beforeNanos()) ? moment.before() : null;
    String after = span.contains(later.afterNanos()) ? later.after() : null;
    long sinceBefore = before == null ? Long.MAX_VALUE : time - moment.beforeNanos();
    long untilAfter = after == null ? Long.MAX_VALUE : later.afterNanos() - time;
    long distance = Math.min(sinceBefore, untilAfter);
    String nearest = sinceBefore < untilAfter ? before : after;
    if (nearest == null) {
      return kernelName(span);
    }
    if (before == null && moment.after() != null && span.next == null && !span.isAmongRenamings()) {
      // The name may be newer than the sample. That is likely if it did not last long.
      boolean wasBrief =
          firstChangedNanos > moment.afterNanos()
              && firstChangedNanos - moment.afterNanos() < LIFETIME_DIVISOR * distance;
      if (wasBrief || (nearest.equals(AFTER_MAIN) && distance > NEAR_NANOS)) {
        return UNKNOWN;
      }
    }
    boolean differ = before != null && after != null && !before.equals(after);
    boolean isKnown =
        differ
            ? distance <= NEAR_NANOS && FAR_FACTOR * distance < Math.max(sinceBefore, untilAfter)
            : span.isAmongRenamings() || distance < lifetime(time) / LIFETIME_DIVISOR;
    return isKnown ? nearest : UNKNOWN;
  }

  private String kernelName(Span span) {
    if (span.name == null) {
      return span.next == null ? UNNAMED : UNKNOWN;
    }
    return hasReadings() && span.mayBeCut() ? span.name + CUT : span.name;
  }

  /**
   * How long the thread's names usually last; {@link Long#MAX_VALUE} until it has changed twice.
   */
  private long lifetime(long nowNanos) {
    return usualLifetime == Long.MAX_VALUE
        ? usualLifetime
        : Math.max(usualLifetime, nowNanos - changedNanos);
  }

  private @Nullable String name(long reading) {
    return names[Math.floorMod(reading, READINGS)];
  }

  private long time(long reading) {
    return times[Math.floorMod(reading, READINGS)];
  }
}
