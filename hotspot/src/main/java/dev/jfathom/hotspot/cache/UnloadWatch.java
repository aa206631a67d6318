package dev.jfathom.hotspot.cache;

import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.memory.ReadBatch;
import dev.jfathom.hotspot.layout.CounterLayout;
import java.util.function.LongSupplier;

/**
 * Notices when the VM may have freed methods that were running a moment ago. One that is first read
 * after that may have taken the place of the one that an earlier sample points to, and nothing in
 * it tells. That happens when classes are unloaded; and, if an agent can redefine classes, in any
 * collection of the whole heap. With -XX:-UsePerfData nothing is noticed.
 */
public final class UnloadWatch {
  /** Two unloadings within this time are taken for a habit of the program. */
  private static final long HABIT_NANOS = 3_000_000_000L;

  private static final long NEVER = Long.MIN_VALUE / 2;

  private final MemoryReader memory;
  private final LongSupplier clock;
  private final ReadBatch batch = new ReadBatch();
  private final int canRedefine;
  private final int unloadedClasses;
  private final int fullCollections;
  private final int concurrentPauses;
  private long unloaded;
  private long full;
  private long pauses;
  private long settledSince = NEVER;
  private long lastUnloading = NEVER;
  private long unloadingBeforeLast = NEVER;

  /** Takes the present counts as settled. The clock is the one by which snapshots are timed. */
  public UnloadWatch(MemoryReader memory, CounterLayout layout, LongSupplier clock) {
    this.memory = memory;
    this.clock = clock;
    canRedefine = batch.add(layout.canRedefineAddress, 1);
    unloadedClasses = batch.add(layout.find(memory, "java.cls.unloadedClasses"), Long.BYTES);
    fullCollections = batch.add(layout.find(memory, "sun.gc.collector.1.invocations"), Long.BYTES);
    concurrentPauses = batch.add(layout.find(memory, "sun.gc.collector.2.invocations"), Long.BYTES);
    memory.read(batch);
    remember();
  }

  /**
   * Returns whether methods may have been freed since the last call. Samples that were taken since
   * then are in doubt, so the more often it is called, the fewer are.
   */
  public boolean poll() {
    memory.read(batch);
    if (!batch.isComplete(canRedefine)) {
      return false;
    }
    boolean redefines = value(canRedefine) != 0;
    boolean freed =
        value(unloadedClasses) != unloaded || (redefines && value(fullCollections) != full);
    // These come in pairs with every concurrent cycle, so they are no sign of a habit.
    boolean changed = freed || (redefines && value(concurrentPauses) != pauses);
    remember();
    if (changed) {
      settledSince = clock.getAsLong();
    }
    if (freed) {
      unloadingBeforeLast = lastUnloading;
      lastUnloading = settledSince;
    }
    return changed;
  }

  /** Whether classes are unloaded so often that samples should be walked without delay. */
  public boolean isFrequent() {
    return clock.getAsLong() - unloadingBeforeLast < HABIT_NANOS;
  }

  /** What was read before the last poll was at the same address in samples from this time on. */
  long settledSince() {
    return settledSince;
  }

  private void remember() {
    unloaded = value(unloadedClasses);
    full = value(fullCollections);
    pauses = value(concurrentPauses);
  }

  /** 0 for a counter that this VM does not keep. */
  private long value(int range) {
    return batch.isComplete(range)
        ? Bytes.unsigned(batch.data(), batch.offset(range), batch.length(range))
        : 0;
  }
}
