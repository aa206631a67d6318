package dev.jfathom.core.profile;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.io.IOException;

/** Visits rows in order of time, and keeps in memory only those that arrived out of order. */
public final class TimeOrder {
  /** Takes one row, in a {@code Samples} that is valid only during the call. */
  public interface Visitor {
    void visit(Samples rows, int row) throws IOException;
  }

  private final Samples samples;
  private final EarliestTimes earliest;

  public TimeOrder(Samples samples) {
    this.samples = samples;
    earliest = new EarliestTimes(samples);
  }

  /** Rows with equal times keep their order. */
  public void forEach(Visitor visitor) throws IOException {
    Samples pending = new Samples();
    int limit = 2 * EarliestTimes.STEP;
    for (int row = 0; row < samples.size(); row++) {
      if (pending.size() == limit) {
        pending = visitUpTo(earliest.from(row), pending, visitor);
        limit = 2 * Math.max(pending.size(), EarliestTimes.STEP);
      }
      copy(samples, row, pending);
    }
    visitUpTo(Long.MAX_VALUE, pending, visitor);
  }

  /** Visits the rows up to and including a time, and returns the others. */
  private static Samples visitUpTo(long timeNanos, Samples rows, Visitor visitor)
      throws IOException {
    Samples later = new Samples();
    for (int row :
        IndirectSort.mergesort(
            0,
            rows.size(),
            (one, other) -> Long.compare(rows.timeNanos(one), rows.timeNanos(other)))) {
      if (rows.timeNanos(row) <= timeNanos) {
        visitor.visit(rows, row);
      } else {
        copy(rows, row, later);
      }
    }
    return later;
  }

  private static void copy(Samples from, int row, Samples to) {
    to.add(
        from.timeNanos(row),
        from.thread(row),
        from.stack(row),
        from.count(row),
        from.weight(row),
        from.state(row));
  }
}
