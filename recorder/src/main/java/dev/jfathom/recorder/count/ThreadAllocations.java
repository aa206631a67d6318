package dev.jfathom.recorder.count;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Fits one thread's sightings to the JVM's own count of its bytes. The account keeps a running
 * balance, so bytes that are counted just before their object is seen are written only once.
 *
 * @param <O> where an object was allocated
 */
final class ThreadAllocations<O> {
  /** Sightings that are scaled explain at most so many times their own estimate. */
  private static final double MAX_FACTOR = 8;

  /** What a thread may use of a TLAB that it had before the recording. */
  private static final double UNSEEN_TLAB_BYTES = 16 << 20;

  /** Without TLABs counts are polled, and one this recent says more than a later window does. */
  private static final long RECENT_NANOS = 5_000_000;

  private static final int MAX_REMEMBERED_KINDS = 256;

  private static final long AWAITED_NANOS = 4 * AllocationTotals.PERIOD_NANOS;

  /** Bytes of a kind that was found in TLABs, but had no sighting in that period. */
  private record Awaited(Kind kind, double bytes, long timeNanos) {}

  final int tid;
  private final List<Awaited> awaited = new ArrayList<>();
  private final AllocationTotals.Sink<O> sink;
  private final TlabWeights weights;
  private final Map<Kind, SeenObject<O>> lastByKind = new HashMap<>();
  private List<SeenObject<O>> sightings = new ArrayList<>();
  private List<SeenObject<O>> lastScaled = List.of();

  /** The sighting that opened the thread's latest TLAB. */
  private @Nullable SeenObject<O> opener;

  /** The thread's bytes from before the recording, and those that have been written since. */
  private double written;

  private long count;
  private long countedNanos = Long.MIN_VALUE;
  private boolean awaitsBaseline;
  private double unexplainedLastTime;

  /** A thread that is not new has its first count taken as the start. */
  ThreadAllocations(int tid, boolean isNew, AllocationTotals.Sink<O> sink) {
    this.tid = tid;
    this.sink = sink;
    weights = new TlabWeights(isNew);
    awaitsBaseline = !isNew;
  }

  void addInNewTlab(SeenObject<O> sighting, long objectBytes, long tlabBytes) {
    sighting.tlabBytes = sighting.scale * weights.inNewTlab(objectBytes, tlabBytes);
    opener = sighting;
    sightings.add(sighting);
  }

  void addOutsideTlab(SeenObject<O> sighting, long objectBytes) {
    sighting.outsideBytes = sighting.scale * objectBytes;
    sighting.tlabBytes = sighting.scale * (weights.outsideTlab(objectBytes) - objectBytes);
    sightings.add(sighting);
  }

  int sightings() {
    return sightings.size();
  }

  boolean wasSeenAfter(long timeNanos) {
    return !sightings.isEmpty() && sightings.getLast().hitNanos > timeNanos;
  }

  /** Whether a count is so low that the thread must have left the JVM and joined it again. */
  boolean hasRestarted(long bytes, long timeNanos) {
    return timeNanos > countedNanos && bytes < count / 2;
  }

  void counted(long bytes, long timeNanos) {
    if (awaitsBaseline) {
      awaitsBaseline = false;
      written = bytes - estimate(sightings);
    }
    if (timeNanos > countedNanos) {
      count = bytes;
      countedNanos = timeNanos;
    }
  }

  /** Writes off what has been counted so far, as allocated before there were breakpoints. */
  void missed(long nowNanos) {
    writeUnseen(nowNanos, AllocationTotals.Gap.BEFORE_BREAKPOINTS, count - written);
  }

  /** The best guess at the thread's count now. */
  double expectedCount() {
    double uncounted = 0;
    for (SeenObject<O> sighting : sightings) {
      long covered = countedNanos + (opener == null && sighting.isScaled() ? RECENT_NANOS : 0);
      uncounted += sighting.hitNanos > covered ? sighting.bytes() : 0;
    }
    return (countedNanos == Long.MIN_VALUE ? written : count) + uncounted;
  }

  /** By how much the final count of a thread that has ended may differ from the expected one. */
  double uncertainty() {
    return freeInTlab() + estimate(sightings.stream().filter(SeenObject::isScaled).toList());
  }

  double written() {
    return written;
  }

  /**
   * Writes the sightings so far.
   *
   * @param total the thread's count now
   * @param isLast whether nothing may be left for later sightings to explain
   */
  void settle(double total, List<TlabContents> tlabs, boolean isLast, long nowNanos) {
    fit(total - written);
    KindShares.correct(sightings, tlabs, (kind, bytes) -> await(kind, bytes, nowNanos));
    if (lastByKind.size() > MAX_REMEMBERED_KINDS) {
      lastByKind.clear();
    }
    for (SeenObject<O> sighting : sightings) {
      written += sighting.bytes();
      sink.seen(sighting.origin, sighting.rowNanos, sighting.bytes());
      if (sightings.size() >= KindShares.MIN_SIGHTINGS) {
        lastByKind.put(sighting.kind, sighting);
      }
    }
    writeAwaited(isLast, nowNanos);
    if (!sightings.isEmpty()) {
      lastScaled = sightings.getLast().isScaled() ? sightings : List.of();
      sightings = new ArrayList<>();
    }
    if (isLast) {
      writeRest(total, nowNanos);
    } else {
      // Only bytes that have stayed unexplained for a whole period are given up.
      double unexplained = total - written - (opener == null ? UNSEEN_TLAB_BYTES : freeInTlab());
      double stale = Math.max(0, Math.min(unexplained, unexplainedLastTime));
      writeUnseen(nowNanos, AllocationTotals.Gap.NO_HIT, stale);
      unexplainedLastTime = unexplained - stale;
    }
  }

  /**
   * Where every hit was seen, objects outside TLABs are exact, and TLABs can only have held less
   * than they could. Scaled sightings take what is left.
   */
  private void fit(double owed) {
    double exact = 0;
    double atMost = 0;
    double scaled = 0;
    for (SeenObject<O> sighting : sightings) {
      if (sighting.isScaled()) {
        scaled += sighting.bytes();
      } else {
        exact += sighting.outsideBytes;
        atMost += sighting.tlabBytes;
      }
    }
    double used = atMost == 0 ? 0 : Math.clamp((owed - exact) / atMost, 0, 1);
    double factor = scaled == 0 ? 0 : Math.clamp((owed - exact - atMost) / scaled, 0, MAX_FACTOR);
    for (SeenObject<O> sighting : sightings) {
      if (sighting.isScaled()) {
        sighting.multiply(factor);
      } else {
        sighting.tlabBytes *= used;
      }
    }
  }

  /** The time since the last window goes to the last sightings, and a last TLAB to its opener. */
  private void writeRest(double total, long nowNanos) {
    double recent = estimate(lastScaled);
    double factor = recent == 0 ? 0 : Math.clamp((total - written) / recent, 0, 1);
    lastScaled.forEach(sighting -> repeat(sighting, sighting.rowNanos, factor * sighting.bytes()));
    if (opener != null) {
      repeat(opener, opener.rowNanos, Math.min(total - written, freeInTlab()));
    }
    writeUnseen(nowNanos, AllocationTotals.Gap.NO_HIT, total - written);
  }

  private void await(Kind kind, double bytes, long nowNanos) {
    written += bytes;
    awaited.add(new Awaited(kind, bytes, nowNanos));
  }

  /** Gives bytes that were found only in TLABs to the nearest sighting of their kind. */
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

  private void repeat(SeenObject<O> sighting, long timeNanos, double bytes) {
    if (bytes > 0) {
      written += bytes;
      sink.seen(sighting.origin, timeNanos, bytes);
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
