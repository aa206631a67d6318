package dev.jfathom.hotspot.inlining;

import com.carrotsearch.hppc.IntArrayList;

/**
 * The edges of a directed graph, in one direction. The neighbours of a vertex are {@link #target}
 * of each edge in [first(vertex), first(vertex + 1)).
 */
final class Edges {
  /** The most vertices, and the most edges. Many graphs are cached, so they are stored as chars. */
  static final int LIMIT = Character.MAX_VALUE;

  private final char[] firstEdges;
  private final char[] targets;

  /** Takes edges that were made by {@link #edge}, between vertices in [0, vertices). */
  Edges(IntArrayList edges, int vertices, boolean forwards) {
    Undecidable.unless(vertices <= LIMIT && edges.size() <= LIMIT);
    int fromShift = forwards ? Character.SIZE : 0;
    firstEdges = new char[vertices + 1];
    targets = new char[edges.size()];
    for (int i = 0; i < edges.size(); i++) {
      firstEdges[(char) (edges.get(i) >>> fromShift)]++;
    }
    for (int vertex = 1; vertex <= vertices; vertex++) {
      firstEdges[vertex] = (char) (firstEdges[vertex] + firstEdges[vertex - 1]);
    }
    for (int i = edges.size() - 1; i >= 0; i--) {
      int edge = edges.get(i);
      targets[--firstEdges[(char) (edge >>> fromShift)]] =
          (char) (edge >>> (Character.SIZE - fromShift));
    }
  }

  static int edge(int from, int to) {
    return from << Character.SIZE | to;
  }

  /** A vertex beyond the graph has no edges. */
  int first(int vertex) {
    return firstEdges[Math.min(vertex, firstEdges.length - 1)];
  }

  int target(int edge) {
    return targets[edge];
  }
}
