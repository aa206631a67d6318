package dev.jfathom.formats.jfr.read;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.LongLongHashMap;

/**
 * The stacks that stack traces were decoded to, found by the traces' bytes. A recording repeats its
 * hot stacks in each chunk under new keys, and comparing a trace is much cheaper than looking up
 * each of its frames. A trace is given as its {@link Range} in a chunk.
 */
final class KnownTraces {
  static final int UNKNOWN = -1;

  /**
   * The most bytes that are kept, which is room for about five million frames. Later traces are
   * decoded each time.
   */
  private static final int MAX_BYTES = 32 << 20;

  private final ByteArrayList bytes = new ByteArrayList();

  /** By fingerprint: the trace's start in {@link #bytes} in the high half, and its stack. */
  private final LongLongHashMap traces = new LongLongHashMap();

  /**
   * The stack of a trace with the same bytes, or {@link #UNKNOWN}. The keys in those bytes must
   * mean what they meant when it was added.
   */
  int find(Chunk chunk, long trace) {
    long known = traces.getOrDefault(fingerprint(chunk, trace), UNKNOWN);
    int start = (int) (known >>> Integer.SIZE);
    return known != UNKNOWN && chunk.matches(trace, bytes, Range.of(start, Range.length(trace)))
        ? (int) known
        : UNKNOWN;
  }

  void add(Chunk chunk, long trace, int stack) {
    if (Range.length(trace) <= MAX_BYTES - bytes.size()) {
      traces.put(fingerprint(chunk, trace), (long) bytes.size() << Integer.SIZE | stack);
      chunk.copy(trace, bytes);
    }
  }

  private static long fingerprint(Chunk chunk, long trace) {
    int checksum = chunk.checksumOf(trace);
    return (long) Range.length(trace) << Integer.SIZE | Integer.toUnsignedLong(checksum);
  }
}
