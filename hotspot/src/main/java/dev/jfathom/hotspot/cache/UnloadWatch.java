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
  /** Two unloadings within this time mean that the program unloads classes frequently. */
  private static final long FREQUENT_NANOS = 3_000_000_000L;

  private final VmCounters counters;
  private final LongSupplier clock;

  /** Watches the class loaders; null if the VM's counter of unloaded classes is available. */
  private final @Nullable LoaderWatch loaders;

  private long settledSince = NEVER;
  private long lastUnloading = NEVER;
  private long frequentUntil;

  UnloadWatch(VmCounters counters, @Nullable LoaderWatch loaders, LongSupplier clock) {
    this.counters = counters;
    this.loaders = loaders;
    this.clock = clock;
    // A VM that has unloaded classes before may be about to do so again.
    frequentUntil =
        counters.unloadedClasses.value() > 0 ? clock.getAsLong() + FREQUENT_NANOS : NEVER;
  }

  /** Call this after each read of the counters. Returns whether methods may have been replaced. */
  boolean update() {
    long before = settledSince;
    boolean unloaded = loaders == null ? counters.unloadedClasses.changed() : loaders.poll();
    boolean mayHaveLoaded = !counters.loadedClasses.exists() || counters.loadedClasses.changed();
    boolean collectionFrees = counters.collected() && counters.mayHaveRedefined();
    long now = clock.getAsLong();
    boolean freedByFullCollection = collectionFrees && counters.fullCollections.changed();
    if (freedByFullCollection || unloaded) {
      if (isFrequent(now) || now - lastUnloading < FREQUENT_NANOS) {
        frequentUntil = now + FREQUENT_NANOS;
      }
      lastUnloading = now;
    }
    // An occasional unloading invalidates no sample until a class is loaded that could reuse the
    // freed addresses.
    if (freedByFullCollection || isFrequent(now) || mayHaveLoaded) {
      settledSince = Math.max(settledSince, lastUnloading);
    }
    // These collections are frequent in any program, so they do not count as frequent unloading.
    if (collectionFrees && counters.otherCollections.changed()) {
      settledSince = now;
    }
    return settledSince != before;
  }

  boolean isFrequent(long now) {
    return now < frequentUntil;
  }

  /**
   * A method that was read before the last update is valid for samples taken at or after this time.
   */
  long settledSince() {
    return settledSince;
  }
}
