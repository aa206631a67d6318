package dev.jfathom.core.profile;

import java.io.IOException;

/**
 * Gives pairs of values, one for each row, group by group, as formats do that list the samples of
 * each thread or stack together. The source has the groups mixed. Each pass over it collects as
 * many of the next groups as fit in a buffer, so memory is traded for passes.
 */
public final class GroupedPairs {
  /** Gives the same pairs in the same order each time. */
  public interface Source {
    void forEach(Sink sink) throws IOException;
  }

  /** Takes the pairs of all groups. */
  public interface Sink {
    void accept(int group, long first, long second) throws IOException;
  }

  /** Takes the pairs of one group. */
  public interface Visitor {
    void visit(long first, long second) throws IOException;
  }

  /** The buffer's least capacity in pairs, which is 4 MiB. */
  private static final int LEAST_CAPACITY = 1 << 18;

  /**
   * The buffer holds at least one in this many pairs, which takes two bytes for each pair. With a
   * fixed buffer, the time would grow with the square of their number.
   */
  private static final int PASSES = 8;

  private final Source source;
  private final int capacity;

  /** For each group, and for the end, the number of pairs in the groups before it. */
  private final int[] starts;

  private long[] buffer = {};

  /** The buffer holds the groups in [fromGroup, toGroup). */
  private int fromGroup;

  private int toGroup;

  /** The source gives {@code sizes[group]} pairs for each group. */
  public GroupedPairs(int[] sizes, Source source) {
    this(sizes, source, LEAST_CAPACITY);
  }

  GroupedPairs(int[] sizes, Source source, int leastCapacity) {
    this.source = source;
    starts = new int[sizes.length + 1];
    for (int group = 0; group < sizes.length; group++) {
      starts[group + 1] = starts[group] + sizes[group];
    }
    int all = starts[sizes.length];
    capacity = Math.min(all, Math.max(leastCapacity, Math.ceilDiv(all, PASSES)));
  }

  /** Visits a group's pairs in the source's order. Ask for groups in ascending order. */
  public void forEach(int group, Visitor visitor) throws IOException {
    if (starts[group + 1] - starts[group] > capacity) {
      source.forEach((itsGroup, first, second) -> {
        if (itsGroup == group) {
          visitor.visit(first, second);
        }
      });
      return;
    }
    if (group < fromGroup || group >= toGroup) {
      collectFrom(group);
    }
    for (int pair = starts[group]; pair < starts[group + 1]; pair++) {
      int at = 2 * (pair - starts[fromGroup]);
      visitor.visit(buffer[at], buffer[at + 1]);
    }
  }

  private void collectFrom(int group) throws IOException {
    fromGroup = group;
    toGroup = group + 1;
    while (toGroup + 1 < starts.length && starts[toGroup + 1] - starts[group] <= capacity) {
      toGroup++;
    }
    if (buffer.length == 0) {
      buffer = new long[2 * capacity];
    }
    int[] collected = new int[toGroup - fromGroup];
    source.forEach((itsGroup, first, second) -> {
      if (itsGroup >= fromGroup && itsGroup < toGroup) {
        int at = 2 * (starts[itsGroup] - starts[fromGroup] + collected[itsGroup - fromGroup]++);
        buffer[at] = first;
        buffer[at + 1] = second;
      }
    });
  }
}
