package dev.jfathom.hotspot.cache;

import com.carrotsearch.hppc.LongArrayList;
import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.memory.ReadBatch;
import dev.jfathom.hotspot.layout.Field;

/**
 * The values in the target that a cached object was made from. The VM frees code and metadata and
 * reuses their addresses. As long as these values are unchanged, the cached object is still valid.
 */
public final class CacheGuard {
  /** Values within this distance are read as one range, which is cheaper than reading several. */
  private static final int MAX_RANGE = 512;

  private static final int ADDRESS = 0;
  private static final int WIDTH = 1;
  private static final int VALUE = 2;
  private static final int COLUMNS = 3;

  private final LongArrayList facts = new LongArrayList(4 * COLUMNS);
  private boolean stale;

  /** The last round in which the values were, or are about to be, checked. */
  int round;

  boolean pending;

  /** Samples from before this time may refer to another object that was at the same addresses. */
  long inPlaceSince = ReuseWatch.NEVER;

  CacheGuard(int round) {
    this.round = round;
  }

  /** Reads a field and remembers its value. Nearby fields should be watched one after another. */
  public long watch(MemoryReader memory, long structure, Field field) {
    return watch(memory, structure + field.offset(), field.width());
  }

  public long watch(MemoryReader memory, long address, int width) {
    long value = memory.unsigned(address, width);
    facts.add(address, width, value);
    return value;
  }

  /** Whether the cached object must be read again. A stale guard never becomes valid again. */
  public boolean isStale() {
    return stale;
  }

  void markStale() {
    stale = true;
  }

  void addRanges(ReadBatch batch) {
    int next = 0;
    while (next < facts.size()) {
      long start = facts.get(next + ADDRESS);
      long end = start;
      do {
        end = Math.max(end, facts.get(next + ADDRESS) + facts.get(next + WIDTH));
        next += COLUMNS;
      } while (next < facts.size() && isInRange(next, start));
      batch.add(start, (int) (end - start));
    }
  }

  /** Compares with the ranges from the given one on, and returns the index of the next range. */
  int compare(ReadBatch batch, int firstRange) {
    int range = firstRange;
    for (int fact = 0; fact < facts.size(); fact += COLUMNS) {
      range += isInRange(fact, batch.address(range)) ? 0 : 1;
      int at = batch.offset(range) + (int) (facts.get(fact + ADDRESS) - batch.address(range));
      int width = (int) facts.get(fact + WIDTH);
      if (!batch.isComplete(range)
          || Bytes.unsigned(batch.data(), at, width) != facts.get(fact + VALUE)) {
        markStale();
      }
    }
    return range + 1;
  }

  private boolean isInRange(int fact, long start) {
    long offset = facts.get(fact + ADDRESS) - start;
    return offset >= 0 && offset < MAX_RANGE;
  }
}
