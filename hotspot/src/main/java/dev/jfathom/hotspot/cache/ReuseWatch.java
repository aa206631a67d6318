package dev.jfathom.hotspot.cache;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.CodeReuse;
import dev.jfathom.hotspot.layout.VmLayout;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Notices when a running VM may have freed methods or code. What is first read after that may have
 * taken the place of what an earlier sample points to, and nothing in it tells. Such a sample must
 * not be named from it.
 *
 * <p>Until {@link #start()} it reads nothing and doubts nothing, which suits a core or a fixture.
 */
public final class ReuseWatch implements CodeReuse {
  static final long NEVER = Long.MIN_VALUE / 2;

  /** What exists once the watch has started. */
  private record Parts(
      VmCounters counters, UnloadWatch methods, FreedCodeWatch code, CodeSightings sightings) {}

  private final MemoryReader memory;
  private final VmLayout vm;
  private final LongSupplier clock;
  private @Nullable Parts parts;

  /** The clock is the one by which snapshots are timed. */
  public ReuseWatch(MemoryReader memory, VmLayout vm, LongSupplier clock) {
    this.memory = memory;
    this.vm = vm;
    this.clock = clock;
  }

  /** Takes the VM's present state as settled. Slow, since it looks up unexported symbols. */
  @Override
  public void start() {
    if (parts != null) {
      return;
    }
    VmCounters counters = new VmCounters(memory, vm.counters());
    LoaderWatch loaders =
        counters.unloadedClasses.exists() ? null : new LoaderWatch(memory, vm.late().loaders());
    parts =
        new Parts(
            counters,
            new UnloadWatch(counters, loaders, clock),
            new FreedCodeWatch(memory, vm, counters, clock),
            new CodeSightings(memory, vm, this::pollForCodeSettledSince));
    poll();
  }

  /**
   * Returns whether methods or code may have been replaced since the last call. Samples that were
   * taken since then are in doubt, so the more often it is called, the fewer are.
   */
  boolean poll() {
    if (parts == null || !parts.counters().read()) {
      return false;
    }
    boolean freedMethods = parts.methods().update();
    boolean freedCode = parts.code().update();
    return freedMethods || freedCode;
  }

  /** Samples should be walked at once if classes are unloaded often. */
  @Override
  public boolean refresh() {
    poll();
    noteCode();
    return parts != null && parts.methods().isFrequent(clock.getAsLong());
  }

  @Override
  public void settle() {
    poll();
    if (parts != null && parts.code().isBlind()) {
      noteCode();
    }
  }

  /** Notes the code that is in the VM now, so that a later freeing puts none of it in doubt. */
  private void noteCode() {
    if (parts != null) {
      parts.sightings().update();
    }
  }

  /** A method read before the last poll was at the same address in samples from this time on. */
  long methodInPlaceSince() {
    return parts == null ? NEVER : parts.methods().settledSince();
  }

  /** The same for the blob with this header. */
  long codeInPlaceSince(long block, long name, long size, int compileId) {
    return parts == null
        ? NEVER
        : Math.min(
            codeSettledSince(), parts.sightings().inPlaceSince(block, name, size, compileId));
  }

  private long pollForCodeSettledSince() {
    poll();
    return codeSettledSince();
  }

  /** An unloaded class takes its code along. */
  private long codeSettledSince() {
    return parts == null ? NEVER : Math.max(parts.code().settledSince(), methodInPlaceSince());
  }
}
