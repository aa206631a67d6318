package dev.jfathom.hotspot.inlining;

import com.carrotsearch.hppc.LongArrayList;
import java.util.Arrays;
import java.util.function.IntConsumer;

/** The edges of a directed graph whose vertices are ints that are not negative. */
final class Edges {
  // Sorted pairs, with the vertex to look up in the upper half.
  private final long[] forward;
  private final long[] backward;

  /** Takes edges that were made by {@link #edge}. */
  Edges(LongArrayList edges) {
    forward = edges.toArray();
    backward = new long[forward.length];
    Arrays.setAll(backward, index -> Long.rotateLeft(forward[index], Integer.SIZE));
    Arrays.sort(forward);
    Arrays.sort(backward);
  }

  static long edge(int from, int to) {
    return (long) from << Integer.SIZE | to;
  }

  void successors(int vertex, IntConsumer action) {
    forEach(forward, vertex, action);
  }

  void neighbours(int vertex, boolean forwards, IntConsumer action) {
    forEach(forwards ? forward : backward, vertex, action);
  }

  void predecessors(int vertex, IntConsumer action) {
    forEach(backward, vertex, action);
  }

  private static void forEach(long[] pairs, int vertex, IntConsumer action) {
    // No pair equals this key, so the search gives the place of the vertex's first pair.
    int index = -Arrays.binarySearch(pairs, edge(vertex, 0) - 1) - 1;
    for (; index < pairs.length && pairs[index] >>> Integer.SIZE == vertex; index++) {
      action.accept((int) pairs[index]);
    }
  }
}
