package dev.jfathom.recorder.count;

import com.carrotsearch.hppc.LongDoubleHashMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;

/**
 * Corrects one thread's sightings by the real contents of its TLABs.
 *
 * <p>The objects that meet a TLAB's end are a fair sample only if the end falls at a random place.
 * In a regular loop it does not: a TLAB starts with a small object and has a fixed size, so its end
 * can hit the large array of every round, or of none. The contents of a few TLABs give the true
 * share of each common kind of object, and the sightings then only divide that among stacks.
 */
final class KindShares {
  static final int MIN_SIGHTINGS = 32;
  private static final int MIN_TLABS = 3;

  /** Rarer kinds are corrected together, since many of them have no sighting at all. */
  private static final double MIN_SHARE = 0.05;

  /** A common kind has so many sightings on average, and so hardly ever has none by chance. */
  private static final int MIN_EXPECTED_SIGHTINGS = 5;

  private KindShares() {}

  /**
   * Moves TLAB bytes between the sightings.
   *
   * @param unseen takes the bytes of each common kind that has no sighting
   */
  static <O> void correct(
      List<SeenObject<O>> sightings, List<TlabContents> tlabs, ObjDoubleConsumer<Kind> unseen) {
    Map<Kind, Double> seen = new HashMap<>();
    sightings.forEach(sighting -> seen.merge(sighting.kind, sighting.tlabBytes, Double::sum));
    double total = sum(seen);
    Map<Kind, Double> found = contents(sightings, tlabs);
    double foundTotal = sum(found);
    if (sightings.size() < MIN_SIGHTINGS || total == 0 || foundTotal == 0) {
      return;
    }
    found.replaceAll((_, bytes) -> bytes * total / foundTotal);
    seen.keySet().forEach(kind -> found.putIfAbsent(kind, 0.0));

    double common = total * Math.max(MIN_SHARE, (double) MIN_EXPECTED_SIGHTINGS / sightings.size());
    Map<Kind, Double> factors = new HashMap<>();
    double rareFound = 0;
    double rareSeen = 0;
    for (var entry : found.entrySet()) {
      double seenBytes = seen.getOrDefault(entry.getKey(), 0.0);
      if (Math.max(entry.getValue(), seenBytes) < common) {
        rareFound += entry.getValue();
        rareSeen += seenBytes;
      } else if (seenBytes > 0) {
        factors.put(entry.getKey(), entry.getValue() / seenBytes);
      } else {
        unseen.accept(entry.getKey(), entry.getValue());
      }
    }
    if (rareSeen == 0) {
      for (var entry : found.entrySet()) {
        if (entry.getValue() < common && !factors.containsKey(entry.getKey())) {
          unseen.accept(entry.getKey(), entry.getValue());
        }
      }
    }
    double rareFactor = rareSeen == 0 ? 0 : rareFound / rareSeen;
    sightings.forEach(
        sighting -> sighting.tlabBytes *= factors.getOrDefault(sighting.kind, rareFactor));
  }

  /** Each TLAB counts as often as the sighting that opened it. Empty if there are too few. */
  private static <O> Map<Kind, Double> contents(
      List<SeenObject<O>> sightings, List<TlabContents> tlabs) {
    LongDoubleHashMap scales = new LongDoubleHashMap();
    sightings.forEach(sighting -> scales.put(sighting.hitNanos, sighting.scale));
    List<TlabContents> counted =
        tlabs.stream().filter(tlab -> scales.containsKey(tlab.hitNanos())).toList();
    Map<Kind, Double> found = new HashMap<>();
    if (counted.size() >= MIN_TLABS) {
      for (TlabContents tlab : counted) {
        double scale = scales.get(tlab.hitNanos());
        tlab.bytes().forEach((kind, bytes) -> found.merge(kind, scale * bytes, Double::sum));
      }
    }
    return found;
  }

  private static double sum(Map<Kind, Double> bytes) {
    return bytes.values().stream().mapToDouble(Double::doubleValue).sum();
  }
}
