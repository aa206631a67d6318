package dev.jfathom.recorder.count;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Scales one thread's seen objects to match the runtime's own count of its allocated bytes. It
 * keeps a running total of what it has written, so bytes that are counted just before their object
 * is seen are written only once.
 *
 * @param <O> where an object was allocated
 */
final class ThreadAllocations<O> {
  /**
   * The largest factor by which objects from rate-limited windows are scaled up to match the count.
   */
  private static final double MAX_FACTOR = 8;

  /** How many bytes a thread may allocate unseen, from a TLAB that it had before the recording. */
  private static final double UNSEEN_TLAB_BYTES = 16 << 20;

  /**
   * Without TLABs the counts are polled. A window at most this long after a count adds nothing to
   * it, since the count is more exact.
   */
  private static final long RECENT_NANOS = 5_000_000;

  private static final int MAX_REMEMBERED_KINDS = 256;

  private static final long AWAITED_NANOS = 4 * AllocationTotals.PERIOD_NANOS;

  /** Bytes of a kind that was found in TLABs, but of which no object was seen in that period. */
  private record Awaited(Kind kind, double bytes, long timeNanos) {}

  final int tid;
  private final List<Awaited> awaited = new ArrayList<>();
  private final AllocationTotals.Sink<O> sink;
  private final TlabWeights weights;
  private final Map<Kind, SeenObject<O>> lastByKind = new HashMap<>();
  private List<SeenObject<O>> seenObjects = new ArrayList<>();
  private List<SeenObject<O>> lastScaled = List.of();

  /** The seen object that opened the thread's latest TLAB. */
  private @Nullable SeenObject<O> opener;

  /** The thread's bytes from before the recording, and those that have been written since. */
  private double written;

  private long count;
  private long countedNanos = Long.MIN_VALUE;
  private boolean awaitsBaseline;
  private double unexplainedLastTime;

  /** For a thread that existed before the recording, the first count is the baseline. */
  ThreadAllocations(int tid, boolean isNew, AllocationTotals.Sink<O> sink) {
    this.tid = tid;
    this.sink = sink;
    weights = new TlabWeights(isNew);
    awaitsBaseline = !isNew;
  }

  void addInNewTlab(SeenObject<O> object, long objectBytes, long tlabBytes) {
    object.tlabBytes = object.scale * weights.inNewTlab(objectBytes, tlabBytes);
    opener = object;
    seenObjects.add(object);
  }

  void addOutsideTlab(SeenObject<O> object, long objectBytes) {
    object.outsideBytes = object.scale * objectBytes;
    object.tlabBytes = object.scale * (weights.outsideTlab(objectBytes) - objectBytes);
    seenObjects.add(object);
  }

  int seenObjects() {
    return seenObjects.size();
  }

  boolean wasSeenAfter(long timeNanos) {
    return !seenObjects.isEmpty() && seenObjects.getLast().hitNanos > timeNanos;
  }

  /**
   * Whether a count is so low that the thread must have detached from the runtime and reattached.
   */
  boolean hasRestarted(long bytes, long timeNanos) {
    return timeNanos > countedNanos && bytes < count / 2;
  }

  void counted(long bytes, long timeNanos) {
    if (awaitsBaseline) {
      awaitsBaseline = false;
      written = bytes - estimate(seenObjects);
    }
    if (timeNanos > countedNanos) {
      count = bytes;
      countedNanos = timeNanos;
    }
  }

  /** Records all bytes counted so far as allocated before the breakpoints were set. */
  void missed(long nowNanos) {
    writeUnseen(nowNanos, AllocationTotals.Gap.BEFORE_BREAKPOINTS, count - written);
  }

  /** The best guess at the thread's count now. */
  double expectedCount() {
    double uncounted = 0;
    for (SeenObject<O> object : seenObjects) {
      long covered = countedNanos + (opener == null && object.isScaled() ? RECENT_NANOS : 0);
      uncounted += object.hitNanos > covered ? object.bytes() : 0;
    }
    return (countedNanos == Long.MIN_VALUE ? written : count) + uncounted;
  }

  /** By how much the final count of a thread that has ended may differ from the expected one. */
  double uncertainty() {
    return freeInTlab() + estimate(seenObjects.stream().filter(SeenObject::isScaled).toList());
  }

  double written() {
    return written;
  }

  /**
   * Writes the objects that were seen so far.
   *
   * @param total the thread's count now
   * @param isLast whether all remaining bytes must be written now
   */
  void settle(double total, List<TlabContents> tlabs, boolean isLast, long nowNanos) {
    fit(total - written);
    KindShares.correct(seenObjects, tlabs, (kind, bytes) -> await(kind, bytes, nowNanos));
    if (lastByKind.size() > MAX_REMEMBERED_KINDS) {
      lastByKind.clear();
    }
    for (SeenObject<O> object : seenObjects) {
      written += object.bytes();
      sink.seen(object.origin, object.rowNanos, object.bytes());
      if (seenObjects.size() >= KindShares.MIN_SEEN_OBJECTS) {
        lastByKind.put(object.kind, object);
      }
    }
    writeAwaited(isLast, nowNanos);
    if (!seenObjects.isEmpty()) {
      lastScaled = seenObjects.getLast().isScaled() ? seenObjects : List.of();
      seenObjects = new ArrayList<>();
    }
    if (isLast) {
      writeRest(total, nowNanos);
    } else {
      // Bytes are recorded without a stack only after a whole period in which nothing explained
      // them.
      double unexplained = total - written - (opener == null ? UNSEEN_TLAB_BYTES : freeInTlab());
      double stale = Math.max(0, Math.min(unexplained, unexplainedLastTime));
      writeUnseen(nowNanos, AllocationTotals.Gap.NO_HIT, stale);
      unexplainedLastTime = unexplained - stale;
    }
  }

  /**
   * Adjusts the seen objects to add up to the unwritten bytes. Where every hit was seen, bytes
   * outside TLABs are exact and TLAB bytes are an upper bound. Scaled objects get the remainder.
   */
  private void fit(double unwritten) {
    double exact = 0;
    double atMost = 0;
    double scaled = 0;
    for (SeenObject<O> object : seenObjects) {
      if (object.isScaled()) {
        scaled += object.bytes();
      } else {
        exact += object.outsideBytes;
        atMost += object.tlabBytes;
      }
    }
    double used = atMost == 0 ? 0 : Math.clamp((unwritten - exact) / atMost, 0, 1);
    double factor =
        scaled == 0 ? 0 : Math.clamp((unwritten - exact - atMost) / scaled, 0, MAX_FACTOR);
    for (SeenObject<O> object : seenObjects) {
      if (object.isScaled()) {
        object.multiply(factor);
      } else {
        object.tlabBytes *= used;
      }
    }
  }

  /**
   * Writes the remaining bytes. Those since the last window go to the last seen objects, and those
   * of the last TLAB to the object that opened it.
   */
  private void writeRest(double total, long nowNanos) {
    double recent = estimate(lastScaled);
    double factor = recent == 0 ? 0 : Math.clamp((total - written) / recent, 0, 1);
    lastScaled.forEach(object -> repeat(object, object.rowNanos, factor * object.bytes()));
    if (opener != null) {
      repeat(opener, opener.rowNanos, Math.min(total - written, freeInTlab()));
    }
    writeUnseen(nowNanos, AllocationTotals.Gap.NO_HIT, total - written);
  }

  private void await(Kind kind, double bytes, long nowNanos) {
    written += bytes;
    awaited.add(new Awaited(kind, bytes, nowNanos));
  }

  /** Attributes bytes that were found only in TLABs to the latest seen object of their kind. */
  private void writeAwaited(boolean isLast, long nowNanos) {
    for (var each = awaited.iterator(); each.hasNext(); ) {
      Awaited found = each.next();
      SeenObject<O> nearest = lastByKind.get(found.kind());
      if (nearest != null) {
        sink.seen(nearest.origin, found.timeNanos(), found.bytes());
        each.remove();
      } else if (isLast || nowNanos - found.timeNanos() > AWAITED_NANOS) {
        sink.unseen(
            tid, found.timeNanos(), AllocationTotals.Gap.NO_HIT, found.kind(), found.bytes());
        each.remove();
      }
    }
  }

  private void repeat(SeenObject<O> object, long timeNanos, double bytes) {
    if (bytes > 0) {
      written += bytes;
      sink.seen(object.origin, timeNanos, bytes);
    }
  }

  private void writeUnseen(long nowNanos, AllocationTotals.Gap gap, double bytes) {
    if (bytes > 0) {
      written += bytes;
      sink.unseen(tid, nowNanos, gap, null, bytes);
    }
  }

  private double freeInTlab() {
    return opener == null ? 0 : opener.scale * weights.freeAtMost();
  }

  private static <O> double estimate(List<SeenObject<O>> some) {
    return some.stream().mapToDouble(SeenObject::bytes).sum();
  }
}
