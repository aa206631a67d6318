package dev.jfathom.hotspot.cache;

import static dev.jfathom.hotspot.cache.ReuseWatch.NEVER;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Notices when the VM may have freed methods that were running a moment ago. That happens when
 * classes are unloaded; and, if an agent has redefined classes, in any collection of the whole
 * heap.
 */
final class UnloadWatch {
  /** Two unloadings within this time are taken for a habit of the program. */
  private static final long HABIT_NANOS = 3_000_000_000L;

  private final VmCounters counters;
  private final LongSupplier clock;

  /** Null where the VM counts the classes that it unloads. */
  private final @Nullable LoaderWatch loaders;

  private long settledSince = NEVER;
  private long lastUnloading = NEVER;
  private long frequentUntil;

  UnloadWatch(VmCounters counters, @Nullable LoaderWatch loaders, LongSupplier clock) {
    this.counters = counters;
    this.loaders = loaders;
    this.clock = clock;
    // A VM that has unloaded classes before may be about to do so again.
    frequentUntil = counters.unloadedClasses.value() > 0 ? clock.getAsLong() + HABIT_NANOS : NEVER;
  }

  /**
   * To be called after each reading of the counters. Returns whether methods may have been
   * replaced.
   */
  boolean update() {
    long before = settledSince;
    boolean unloaded = loaders == null ? counters.unloadedClasses.changed() : loaders.poll();
    boolean mayHaveLoaded = !counters.loadedClasses.exists() || counters.loadedClasses.changed();
    boolean collectionFrees = counters.collected() && counters.mayHaveRedefined();
    long now = clock.getAsLong();
    boolean freedByFullCollection = collectionFrees && counters.fullCollections.changed();
    if (freedByFullCollection || unloaded) {
      if (isFrequent(now) || now - lastUnloading < HABIT_NANOS) {
        frequentUntil = now + HABIT_NANOS;
      }
      lastUnloading = now;
    }
    // A rare unloading puts no sample in doubt until there is a new class to take the place.
    if (freedByFullCollection || isFrequent(now) || mayHaveLoaded) {
      settledSince = Math.max(settledSince, lastUnloading);
    }
    // These are frequent in any program, so they are no sign of a habit.
    if (collectionFrees && counters.otherCollections.changed()) {
      settledSince = now;
    }
    return settledSince != before;
  }

  boolean isFrequent(long now) {
    return now < frequentUntil;
  }

  /** A method read before the last update was at the same address in samples from this time on. */
  long settledSince() {
    return settledSince;
  }
}
