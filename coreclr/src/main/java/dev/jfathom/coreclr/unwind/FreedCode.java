package dev.jfathom.coreclr.unwind;

import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.runtime.CodeReuse;
import dev.jfathom.coreclr.code.Code;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Notices that the runtime reuses the memory of dynamic methods and of unloaded assemblies. It
 * counts neither, and a new method can look just like an earlier one at its address. So while a
 * process is seen to reuse memory, a method that can be freed is trusted only once it has lasted.
 */
public final class FreedCode implements CodeReuse {
  static final long ALWAYS = Long.MIN_VALUE;

  /** A process counts as reusing memory for this long after it was seen to. */
  private static final long REUSING_NANOS = 60_000_000_000L;

  private static final long LASTING_NANOS = 1_000_000_000;
  private static final int MAX_REMEMBERED = 1 << 14;

  private record Seen(long end, @Nullable Routine routine, long trustedFrom) {}

  private final LongSupplier clock;
  private final NavigableMap<Long, Seen> byBegin = new TreeMap<>();
  private long reusingUntil = Long.MIN_VALUE;

  /** The clock is the one by which snapshots are timed. */
  public FreedCode(LongSupplier clock) {
    this.clock = clock;
  }

  /** The sooner a sample is walked, the more likely its code is still there. */
  @Override
  public boolean refresh() {
    return clock.getAsLong() < reusingUntil;
  }

  /** Notes that some code has gone. */
  void noteGone() {
    reusingUntil = clock.getAsLong() + REUSING_NANOS;
  }

  /** The time from which samples at the function's addresses count as its own. */
  long trustedFrom(Code.Function function) {
    long begin = function.range().begin();
    long end = function.range().end();
    Routine routine = function.method() == null ? null : function.method().routine();
    Seen same = byBegin.get(begin);
    if (same != null && same.end() == end && Objects.equals(same.routine(), routine)) {
      return same.trustedFrom();
    }
    for (Map.Entry<Long, Seen> earlier;
        (earlier = byBegin.lowerEntry(end)) != null && earlier.getValue().end() > begin; ) {
      byBegin.remove(earlier.getKey());
      noteGone();
    }
    if (byBegin.size() >= MAX_REMEMBERED) {
      byBegin.pollFirstEntry();
    }
    long from = refresh() ? clock.getAsLong() + LASTING_NANOS : ALWAYS;
    byBegin.put(begin, new Seen(end, routine, from));
    return from;
  }
}
