package dev.jfathom.formats.jfr.read;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.LongLongHashMap;

/**
 * The stacks that stack traces were decoded to, found by the traces' bytes. A recording repeats its
 * hot stacks in each chunk under new keys, and comparing a trace is much cheaper than looking up
 * each of its frames.
 */
final class KnownTraces {
  static final int UNKNOWN = -1;

  /** Room for about five million frames. Later traces are decoded each time. */
  private static final int MAX_BYTES = 32 << 20;

  private final ByteArrayList bytes = new ByteArrayList();

  /** By fingerprint: the trace's start in {@link #bytes} in the high half, and its stack. */
  private final LongLongHashMap traces = new LongLongHashMap();

  /**
   * The stack of a trace with the same bytes, or {@link #UNKNOWN}. The keys in those bytes must
   * mean what they meant when it was added.
   */
  int find(Chunk chunk, Struct trace) {
    long known = traces.getOrDefault(fingerprint(chunk, trace), UNKNOWN);
    int start = (int) (known >>> Integer.SIZE);
    return known != UNKNOWN
            && chunk.at(trace.start()).continuesWith(bytes.buffer, start, trace.length())
        ? (int) known
        : UNKNOWN;
  }

  void add(Chunk chunk, Struct trace, int stack) {
    if (trace.length() <= MAX_BYTES - bytes.size()) {
      traces.put(fingerprint(chunk, trace), (long) bytes.size() << Integer.SIZE | stack);
      chunk.copy(trace.start(), trace.length(), bytes);
    }
  }

  private static long fingerprint(Chunk chunk, Struct trace) {
    int checksum = chunk.checksum(trace.start(), trace.length());
    return (long) trace.length() << Integer.SIZE | Integer.toUnsignedLong(checksum);
  }
}
