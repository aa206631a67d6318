package dev.jfathom.hotspot.cache;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.CodeReuse;
import dev.jfathom.hotspot.layout.VmLayout;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Notices when a running VM may have freed methods or code. A method or blob that is first read
 * after that may occupy the address of one that an earlier sample points to, and its contents do
 * not reveal this. It must not be used to name that sample's frames.
 *
 * <p>Until {@link #start()} it reads nothing and treats everything as valid, which suits a core
 * file or a fixture.
 */
public final class ReuseWatch implements CodeReuse {
  static final long NEVER = Long.MIN_VALUE / 2;

  /** What exists once the watch has started. */
  private record Parts(
      VmCounters counters, UnloadWatch methods, FreedCodeWatch code, BlobHistory history) {}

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

  /** Takes the VM's current state as the baseline. Slow, since it looks up unexported symbols. */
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
            new BlobHistory(memory, vm, this::pollForCodeSettledSince));
    poll();
  }

  /**
   * Returns whether methods or code may have been replaced since the last call. If so, the samples
   * taken in between may be stale, so polling more often loses fewer samples.
   */
  boolean poll() {
    if (parts == null || !parts.counters().read()) {
      return false;
    }
    boolean freedMethods = parts.methods().update();
    boolean freedCode = parts.code().update();
    return freedMethods || freedCode;
  }

  /** Returns true if classes are unloaded often, since samples should then be walked at once. */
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

  /** Records the code that is in the VM now, so that it stays valid when other code is freed. */
  private void noteCode() {
    if (parts != null) {
      parts.history().update();
    }
  }

  /**
   * A method that was read before the last poll is valid for samples taken at or after this time.
   */
  long methodInPlaceSince() {
    return parts == null ? NEVER : parts.methods().settledSince();
  }

  /** The time from which the blob with this header is valid for samples. */
  long codeInPlaceSince(long block, long name, long size, int compileId) {
    return parts == null
        ? NEVER
        : Math.min(codeSettledSince(), parts.history().inPlaceSince(block, name, size, compileId));
  }

  private long pollForCodeSettledSince() {
    poll();
    return codeSettledSince();
  }

  /** Unloading a class also frees its compiled code. */
  private long codeSettledSince() {
    return parts == null ? NEVER : Math.max(parts.code().settledSince(), methodInPlaceSince());
  }
}
