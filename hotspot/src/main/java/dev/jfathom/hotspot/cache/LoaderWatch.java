package dev.jfathom.hotspot.cache;

import com.carrotsearch.hppc.LongHashSet;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.memory.ReadBatch;
import dev.jfathom.hotspot.layout.LoaderLayout;

/**
 * Notices class unloading in a VM whose unload counter cannot be found: a stripped one that runs
 * with -XX:-UsePerfData. Classes are unloaded with their loader, which is first removed from the
 * VM's list. New loaders are added at the head, so any other change to the list means that classes
 * were unloaded.
 */
final class LoaderWatch {
  private static final int MAX_LOADERS = 1 << 16;

  private final MemoryReader memory;
  private final LoaderLayout layout;
  private final LongHashSet known = new LongHashSet();
  private final ReadBatch batch = new ReadBatch();
  private CacheGuard links = new CacheGuard(0);
  private long newest;

  LoaderWatch(MemoryReader memory, LoaderLayout layout) {
    this.memory = memory;
    this.layout = layout;
    addNewLoaders();
  }

  /** Returns whether a loader has left the list since the last call. */
  boolean poll() {
    memory.read(batch);
    links.compare(batch, 0);
    boolean unloaded = links.isStale() || !addNewLoaders();
    if (unloaded) {
      known.clear();
      links = new CacheGuard(0);
      newest = 0;
      addNewLoaders();
    }
    return unloaded;
  }

  /** Adds the loaders at the head of the list. Returns whether they link to the previous head. */
  private boolean addNewLoaders() {
    memory.forget();
    long head = memory.word(layout.headAddress());
    long loader = head;
    while (loader != 0 && known.size() < MAX_LOADERS && known.add(loader)) {
      loader = links.watch(memory, loader, layout.next());
    }
    boolean isWhole = loader == newest;
    if (head != newest) {
      newest = head;
      batch.clear();
      links.addRanges(batch);
    }
    return isWhole;
  }
}
