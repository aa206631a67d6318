package dev.jfathom.hotspot.cache;

import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.memory.ReadBatch;
import dev.jfathom.hotspot.layout.CounterLayout;
import dev.jfathom.hotspot.layout.CounterLayout.Variable;
import org.jspecify.annotations.Nullable;

/** The numbers in the VM that change when it frees classes or code, read in one batch. */
final class VmCounters {
  /** One number. If the VM does not keep it, it stays 0. */
  final class Counter {
    private static final int ABSENT = -1;

    private int range = ABSENT;
    private long value;
    private boolean changed;

    boolean exists() {
      return range != ABSENT;
    }

    long value() {
      return value;
    }

    /** Whether the last reading differs from the one before. */
    boolean changed() {
      return changed;
    }

    private void locate(long address, int width) {
      range = address == 0 ? ABSENT : batch.add(address, width);
    }

    private long inBatch() {
      return exists() && batch.isComplete(range)
          ? Bytes.unsigned(batch.data(), batch.offset(range), batch.length(range))
          : 0;
    }

    private void update() {
      changed = inBatch() != value;
      value = inBatch();
    }
  }

  final Counter canRedefine = new Counter();
  final Counter loadedClasses = new Counter();
  final Counter unloadedClasses = new Counter();
  final Counter fullCollections = new Counter();

  /**
   * The pauses of concurrent cycles. Without performance counters it is the number of all
   * collections, young ones included.
   */
  final Counter otherCollections = new Counter();

  /** Changes before any running code is freed. See {@link CounterLayout#findCodeEpoch}. */
  final Counter codeEpoch = new Counter();

  private final Counter counterCount = new Counter();
  private final Counter[] all = {
    canRedefine,
    loadedClasses,
    unloadedClasses,
    fullCollections,
    otherCollections,
    codeEpoch,
    counterCount
  };

  private final MemoryReader memory;
  private final CounterLayout layout;
  private final ReadBatch batch = new ReadBatch();
  private final long codeEpochAddress;
  private @Nullable Variable redefinitions;

  /** Takes the first reading. */
  VmCounters(MemoryReader memory, CounterLayout layout) {
    this.memory = memory;
    this.layout = layout;
    codeEpochAddress = layout.findCodeEpoch();
    locate();
    read();
  }

  /** False if the process is gone. */
  boolean read() {
    memory.read(batch);
    if (!batch.isComplete(canRedefine.range)) {
      return false;
    }
    if (counterCount.inBatch() != counterCount.value) {
      // A starting VM is still adding counters.
      locate();
    }
    for (Counter counter : all) {
      counter.update();
    }
    return true;
  }

  /** Whether a collection that can free classes or code was counted by the last reading. */
  boolean collected() {
    return fullCollections.changed() || otherCollections.changed();
  }

  boolean mayHaveRedefined() {
    if (canRedefine.value() == 0) {
      return false;
    }
    if (redefinitions == null) {
      redefinitions = layout.findRedefinitions();
    }
    memory.forget();
    return memory.unsigned(redefinitions.address(), redefinitions.width()) != 0;
  }

  private void locate() {
    memory.forget();
    batch.clear();
    canRedefine.range = batch.add(layout.canRedefineAddress, 1);
    counterCount.locate(layout.countAddress(memory), Integer.BYTES);
    loadedClasses.locate(layout.findClassCounter(memory, "loaded"), Long.BYTES);
    unloadedClasses.locate(layout.findClassCounter(memory, "unloaded"), Long.BYTES);
    fullCollections.locate(layout.find(memory, "sun.gc.collector.1.invocations"), Long.BYTES);
    otherCollections.locate(layout.find(memory, "sun.gc.collector.2.invocations"), Long.BYTES);
    if (!fullCollections.exists() && !otherCollections.exists()) {
      otherCollections.locate(layout.allCollectionsAddress(memory), Integer.BYTES);
    }
    codeEpoch.locate(codeEpochAddress, Integer.BYTES);
    memory.read(batch);
  }
}
