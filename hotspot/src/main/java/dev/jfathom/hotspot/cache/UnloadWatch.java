package dev.jfathom.hotspot.cache;

import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.memory.ReadBatch;
import dev.jfathom.hotspot.layout.CounterLayout;
import dev.jfathom.hotspot.layout.CounterLayout.Variable;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Notices when the VM may have freed methods that were running a moment ago. One that is first read
 * after that may have taken the place of the one that an earlier sample points to, and nothing in
 * it tells. That happens when classes are unloaded; and, if an agent has redefined classes, in any
 * collection of the whole heap. With -XX:-UsePerfData nothing is noticed.
 */
public final class UnloadWatch {
  /** Two unloadings within this time are taken for a habit of the program. */
  private static final long HABIT_NANOS = 3_000_000_000L;

  private static final long NEVER = Long.MIN_VALUE / 2;

  // The ranges of the batch.
  private static final int CAN_REDEFINE = 0;
  private static final int COUNTER_COUNT = 1;
  private static final int UNLOADED_CLASSES = 2;
  private static final int FULL_COLLECTIONS = 3;
  private static final int CONCURRENT_PAUSES = 4;
  private static final int LOADED_CLASSES = 5;

  private final MemoryReader memory;
  private final CounterLayout layout;
  private final LongSupplier clock;
  private final ReadBatch batch = new ReadBatch();
  private @Nullable Variable redefinitions;
  private long counterCount;
  private long loaded;
  private long unloaded;
  private long full;
  private long pauses;
  private long settledSince = NEVER;
  private long lastUnloading = NEVER;
  private long frequentUntil;

  /** Takes the present counts as settled. The clock is the one by which snapshots are timed. */
  public UnloadWatch(MemoryReader memory, CounterLayout layout, LongSupplier clock) {
    this.memory = memory;
    this.clock = clock;
    this.layout = layout;
    findCounters();
    remember();
    // A VM that has unloaded classes before may be about to do so again.
    frequentUntil = unloaded > 0 ? clock.getAsLong() + HABIT_NANOS : NEVER;
  }

  /** Whether the VM keeps the counters. */
  public boolean works() {
    return batch.address(UNLOADED_CLASSES) != 0;
  }

  /**
   * Returns whether methods may have been replaced since the last call. Samples that were taken
   * since then are in doubt, so the more often it is called, the fewer are.
   */
  public boolean poll() {
    memory.read(batch);
    if (!batch.isComplete(CAN_REDEFINE)) {
      return false;
    }
    if (value(COUNTER_COUNT) != counterCount) {
      memory.forget();
      findCounters();
    }
    long now = clock.getAsLong();
    boolean collected = value(FULL_COLLECTIONS) != full || value(CONCURRENT_PAUSES) != pauses;
    boolean redefines = collected && mayHaveRedefined();
    boolean redefined = redefines && value(FULL_COLLECTIONS) != full;
    if (redefined || value(UNLOADED_CLASSES) != unloaded) {
      if (isFrequent() || now - lastUnloading < HABIT_NANOS) {
        frequentUntil = now + HABIT_NANOS;
      }
      lastUnloading = now;
    }
    long before = settledSince;
    // A rare unloading puts no sample in doubt until there is a new class to take the place.
    if (redefined || isFrequent() || value(LOADED_CLASSES) != loaded) {
      settledSince = Math.max(settledSince, lastUnloading);
    }
    // These come in pairs with every concurrent cycle, so they are no sign of a habit.
    if (redefines && value(CONCURRENT_PAUSES) != pauses) {
      settledSince = now;
    }
    remember();
    return settledSince != before;
  }

  /** Whether classes are unloaded so often that samples should be walked without delay. */
  public boolean isFrequent() {
    return clock.getAsLong() < frequentUntil;
  }

  /** What was read before the last poll was at the same address in samples from this time on. */
  long settledSince() {
    return settledSince;
  }

  private boolean mayHaveRedefined() {
    if (value(CAN_REDEFINE) == 0) {
      return false;
    }
    if (redefinitions == null) {
      redefinitions = layout.findRedefinitions();
    }
    memory.forget();
    return memory.unsigned(redefinitions.address(), redefinitions.width()) != 0;
  }

  private void findCounters() {
    long countAddress = layout.countAddress(memory);
    counterCount = memory.s32(countAddress);
    batch.clear();
    batch.add(layout.canRedefineAddress, 1);
    batch.add(countAddress, Integer.BYTES);
    batch.add(layout.find(memory, "java.cls.unloadedClasses"), Long.BYTES);
    batch.add(layout.find(memory, "sun.gc.collector.1.invocations"), Long.BYTES);
    batch.add(layout.find(memory, "sun.gc.collector.2.invocations"), Long.BYTES);
    batch.add(layout.find(memory, "java.cls.loadedClasses"), Long.BYTES);
    memory.read(batch);
  }

  private void remember() {
    loaded = value(LOADED_CLASSES);
    unloaded = value(UNLOADED_CLASSES);
    full = value(FULL_COLLECTIONS);
    pauses = value(CONCURRENT_PAUSES);
  }

  /** 0 for a counter that this VM does not keep. */
  private long value(int range) {
    return batch.isComplete(range)
        ? Bytes.unsigned(batch.data(), batch.offset(range), batch.length(range))
        : 0;
  }
}
