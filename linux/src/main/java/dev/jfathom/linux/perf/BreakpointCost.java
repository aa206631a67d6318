package dev.jfathom.linux.perf;

import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.linux.bpf.StackCopier;
import dev.jfathom.linux.sys.CFunction;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Measures how long a breakpoint's hit delays a thread, which differs tenfold between machines. */
public final class BreakpointCost {
  private static final int CALLS = 21;
  private static final int RING_SIZE = 128 << 10;

  private BreakpointCost() {}

  /** Calls a trivial C function on the calling thread, with and without a breakpoint on it. */
  public static long measureNanos(@Nullable StackCopier copier) throws PerfException {
    CFunction function = new CFunction("getpagesize");
    try (RingSet rings = new RingSet(copier)) {
      List<Trigger> triggers = List.of(Trigger.breakpoint(function.address()));
      PerfEvent event =
          EventSource.of(triggers, 1, rings)
              .open(0, 0, EventSource.ANY_CPU, EventSource.Inheritance.NONE);
      rings.add(event, RING_SIZE);
      long plain = medianNanos(function, rings);
      event.enable();
      return Math.max(1, medianNanos(function, rings) - plain);
    }
  }

  private static long medianNanos(CFunction function, RingSet rings) {
    SampleSink discard = _ -> {};
    long[] nanos = new long[CALLS];
    for (int i = 0; i < CALLS; i++) {
      long start = System.nanoTime();
      function.call(0, 0);
      nanos[i] = System.nanoTime() - start;
      rings.noteHeads();
      rings.drain(discard);
    }
    Arrays.sort(nanos);
    return nanos[CALLS / 2];
  }
}
