package dev.jfathom.hotspot.inlining;

import com.carrotsearch.hppc.LongArrayList;

/**
 * The edges of a directed graph, in one direction. The neighbours of a vertex are {@link #target}
 * of each edge in [first(vertex), first(vertex + 1)).
 */
final class Edges {
  private final int[] firstEdges;
  private final int[] targets;

  /** Takes edges that were made by {@link #edge}, between vertices in [0, vertices). */
  Edges(LongArrayList edges, int vertices, boolean forwards) {
    int fromShift = forwards ? Integer.SIZE : 0;
    firstEdges = new int[vertices + 1];
    targets = new int[edges.size()];
    for (int i = 0; i < edges.size(); i++) {
      firstEdges[(int) (edges.get(i) >>> fromShift)]++;
    }
    for (int vertex = 1; vertex <= vertices; vertex++) {
      firstEdges[vertex] += firstEdges[vertex - 1];
    }
    for (int i = edges.size() - 1; i >= 0; i--) {
      long edge = edges.get(i);
      targets[--firstEdges[(int) (edge >>> fromShift)]] =
          (int) (edge >>> (Integer.SIZE - fromShift));
    }
  }

  static long edge(int from, int to) {
    return (long) from << Integer.SIZE | to;
  }

  /** A vertex beyond the graph has no edges. */
  int first(int vertex) {
    return firstEdges[Math.min(vertex, firstEdges.length - 1)];
  }

  int target(int edge) {
    return targets[edge];
  }
}
