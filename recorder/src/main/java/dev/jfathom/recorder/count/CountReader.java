package dev.jfathom.recorder.count;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntLongHashMap;
import dev.jfathom.core.runtime.RuntimeAllocations;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.CpuClock;
import org.jspecify.annotations.Nullable;

/** Reads the runtime's counts of allocated bytes for all threads of a process. */
final class CountReader {
  /** With many threads, the time between readings is at least this many times a reading's cost. */
  private static final int BACKOFF_FACTOR = 100;

  private static final long MAX_BACKOFF_NANOS = AllocationTotals.PERIOD_NANOS;

  private final ProcessFiles process;
  private final IntIntHashMap innerIds = new IntIntHashMap();
  private long dueNanos = System.nanoTime();

  CountReader(ProcessFiles process) {
    this.process = process;
  }

  boolean isDue() {
    return System.nanoTime() - dueNanos >= 0;
  }

  /** Null if the process has ended. */
  AllocationTotals.@Nullable Counts read(RuntimeAllocations runtime) {
    long start = CpuClock.ofThisThread();
    runtime.targetAdvanced();
    long now = System.nanoTime();
    long ofEnded = runtime.bytesOfEndedThreads();
    IntLongHashMap byInnerId = new IntLongHashMap();
    runtime.forEachThread(byInnerId::put);
    IntHashSet alive = IntHashSet.from(process.threads());
    long cost = CpuClock.ofThisThread() - start;
    dueNanos = now + Math.min(MAX_BACKOFF_NANOS, BACKOFF_FACTOR * cost);

    innerIds.keys().retainAll(alive);
    IntLongHashMap byTid = new IntLongHashMap();
    for (var tid : alive) {
      if (!innerIds.containsKey(tid.value)) {
        innerIds.put(tid.value, process.innerThreadId(tid.value));
      }
      int innerId = innerIds.get(tid.value);
      if (byInnerId.containsKey(innerId)) {
        byTid.put(tid.value, byInnerId.get(innerId));
      }
    }
    return byTid.isEmpty() ? null : new AllocationTotals.Counts(now, byTid, ofEnded, alive);
  }
}
