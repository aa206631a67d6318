package dev.jfathom.hotspot.cache;

import static dev.jfathom.hotspot.cache.ReuseWatch.NEVER;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.SweeperLayout;
import dev.jfathom.hotspot.layout.VmLayout;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Notices when the VM may have freed compiled code that was running a moment ago. From JDK 20 on
 * that takes a collection of the whole heap (codeCache.cpp). Before, it takes two passes of the
 * sweeper, or such a collection and one pass (sweeper.cpp).
 */
final class FreedCodeWatch {
  private final VmCounters counters;
  private final LongSupplier clock;
  private final boolean hasSweeper;

  /** Counts the sweeper's passes; null unless the VM is stripped and has a sweeper. */
  private final @Nullable SweepWatch sweeps;

  private final boolean isUndetectable;
  private long passes;
  private long lastPass = NEVER;
  private long lastCollection = NEVER;
  private long settledSince = NEVER;

  FreedCodeWatch(MemoryReader memory, VmLayout vm, VmCounters counters, LongSupplier clock) {
    this.counters = counters;
    this.clock = clock;
    SweeperLayout sweeper = vm.late().sweeper();
    hasSweeper = sweeper != null;
    passes = counters.codeEpoch.value();
    boolean isStripped = !counters.codeEpoch.exists();
    sweeps = isStripped && sweeper != null ? new SweepWatch(memory, vm, sweeper) : null;
    // Without flushing, the sweeper does not change the hotness counters. Shenandoah counts its
    // cycles only in a performance counter. In both cases freeing cannot be detected.
    isUndetectable =
        isStripped
            && (hasSweeper
                ? !vm.flags().isOn(memory, "UseCodeCacheFlushing")
                : !counters.fullCollections.exists() && vm.flags().isOn(memory, "UseShenandoahGC"));
  }

  /** Call this after each read of the counters. Returns whether code may have been freed. */
  boolean update() {
    long before = settledSince;
    if (hasSweeper) {
      countPasses(sweeps == null ? counters.codeEpoch.value() : sweeps.passes(clock.getAsLong()));
    } else if (counters.codeEpoch.exists() ? counters.codeEpoch.changed() : counters.collected()) {
      settledSince = clock.getAsLong();
    }
    return settledSince != before;
  }

  /** Whether the VM frees code undetectably, so that it may have done so at any time. */
  boolean isBlind() {
    return isUndetectable || (sweeps != null && sweeps.isBlind());
  }

  /** Code that was read before the last update is valid for samples taken at or after this time. */
  long settledSince() {
    return isBlind() ? clock.getAsLong() : settledSince;
  }

  private void countPasses(long total) {
    long now = clock.getAsLong();
    lastCollection = counters.collected() ? now : lastCollection;
    long newPasses = total - passes;
    if (newPasses != 0) {
      settledSince = newPasses == 1 ? Math.max(lastPass, lastCollection) : now;
      lastPass = now;
      passes = total;
    }
  }
}
