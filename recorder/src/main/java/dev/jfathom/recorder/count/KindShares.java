package dev.jfathom.recorder.count;

import com.carrotsearch.hppc.LongDoubleHashMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;

/**
 * Corrects the weights of one thread's seen objects by the real contents of its TLABs.
 *
 * <p>The objects that do not fit at a TLAB's end are a fair sample only if the end falls at a
 * random place. In a regular loop it does not: a TLAB starts with a small object and has a fixed
 * size, so its end can hit the large array of every round, or of none. The contents of a few TLABs
 * give the true share of each common kind of object, and the seen objects then only divide that
 * share among stacks.
 */
final class KindShares {
  static final int MIN_SEEN_OBJECTS = 32;
  private static final int MIN_TLABS = 3;

  /** Kinds with a smaller share are corrected as one group, since many of them are never seen. */
  private static final double MIN_SHARE = 0.05;

  /**
   * A kind counts as common only if it should be seen this often, so that chance rarely hides it.
   */
  private static final int MIN_EXPECTED_OBJECTS = 5;

  private KindShares() {}

  /**
   * Redistributes the TLAB bytes among the seen objects.
   *
   * @param unseen takes the bytes of each common kind of which no object was seen
   */
  static <O> void correct(
      List<SeenObject<O>> seenObjects, List<TlabContents> tlabs, ObjDoubleConsumer<Kind> unseen) {
    Map<Kind, Double> seen = new HashMap<>();
    seenObjects.forEach(object -> seen.merge(object.kind, object.tlabBytes, Double::sum));
    double total = sum(seen);
    Map<Kind, Double> found = contents(seenObjects, tlabs);
    double foundTotal = sum(found);
    if (seenObjects.size() < MIN_SEEN_OBJECTS || total == 0 || foundTotal == 0) {
      return;
    }
    found.replaceAll((_, bytes) -> bytes * total / foundTotal);
    seen.keySet().forEach(kind -> found.putIfAbsent(kind, 0.0));

    double common = total * Math.max(MIN_SHARE, (double) MIN_EXPECTED_OBJECTS / seenObjects.size());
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
    seenObjects.forEach(
        object -> object.tlabBytes *= factors.getOrDefault(object.kind, rareFactor));
  }

  /**
   * The bytes by kind in the TLABs, each scaled like the object that opened it. Empty if there are
   * too few TLABs.
   */
  private static <O> Map<Kind, Double> contents(
      List<SeenObject<O>> seenObjects, List<TlabContents> tlabs) {
    LongDoubleHashMap scales = new LongDoubleHashMap();
    seenObjects.forEach(object -> scales.put(object.hitNanos, object.scale));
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
