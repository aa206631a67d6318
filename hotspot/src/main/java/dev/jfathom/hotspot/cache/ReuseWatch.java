package dev.jfathom.hotspot.cache;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.layout.SweeperLayout;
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
public final class ReuseWatch {
  static final long NEVER = Long.MIN_VALUE / 2;

  /** What exists once the watch has started. */
  private record Signs(
      VmCounters counters,
      UnloadWatch unloading,
      @Nullable SweepWatch sweeps,
      CodeSightings sightings) {}

  private final MemoryReader memory;
  private final VmLayout vm;
  private final LongSupplier clock;
  private @Nullable Signs signs;
  private boolean freesCodeUnseen;
  private long methodsSettledSince = NEVER;
  private long codeSettledSince = NEVER;

  /** The clock is the one by which snapshots are timed. */
  public ReuseWatch(MemoryReader memory, VmLayout vm, LongSupplier clock) {
    this.memory = memory;
    this.vm = vm;
    this.clock = clock;
  }

  /** Takes the VM's present state as settled. Slow, since it looks up unexported symbols. */
  public void start() {
    if (signs != null) {
      return;
    }
    VmCounters counters = new VmCounters(memory, vm.counters());
    SweeperLayout sweeper = counters.codeEpoch.exists() ? null : vm.late().sweeper();
    LoaderWatch loaders =
        counters.unloadedClasses.exists() ? null : new LoaderWatch(memory, vm.late().loaders());
    freesCodeUnseen = !counters.codeEpoch.exists() && leavesNoSign(counters, sweeper != null);
    signs =
        new Signs(
            counters,
            new UnloadWatch(counters, loaders, clock),
            sweeper == null ? null : new SweepWatch(memory, vm, sweeper),
            new CodeSightings(memory, vm, this::pollForCodeSettledSince));
    poll();
  }

  /**
   * Returns whether methods or code may have been replaced since the last call. Samples that were
   * taken since then are in doubt, so the more often it is called, the fewer are.
   */
  public boolean poll() {
    if (signs == null || !signs.counters().read()) {
      return false;
    }
    boolean freedCode = mayHaveFreedCode(signs);
    signs.unloading().update();
    boolean freedMethods = signs.unloading().settledSince() != methodsSettledSince;
    methodsSettledSince = signs.unloading().settledSince();
    codeSettledSince =
        freedCode ? clock.getAsLong() : Math.max(codeSettledSince, methodsSettledSince);
    return freedCode || freedMethods;
  }

  /** For a caller that takes a sample now and then: puts all that came before it beyond doubt. */
  public void settle() {
    poll();
    if (freesCodeUnseen) {
      noteCode();
    }
  }

  /** Notes the code that is in the VM now, so that a later freeing puts none of it in doubt. */
  public void noteCode() {
    if (signs != null) {
      signs.sightings().update();
    }
  }

  /** Whether classes are unloaded so often that samples should be walked without delay. */
  public boolean unloadsOften() {
    return signs != null && signs.unloading().isFrequent(clock.getAsLong());
  }

  /** A method read before the last poll was at the same address in samples from this time on. */
  long methodInPlaceSince() {
    return methodsSettledSince;
  }

  /** The same for the blob with this header. */
  long codeInPlaceSince(long block, long name, long size, int compileId) {
    return signs == null
        ? NEVER
        : Math.min(
            codeSettledSince(), signs.sightings().inPlaceSince(block, name, size, compileId));
  }

  private boolean mayHaveFreedCode(Signs signs) {
    if (signs.counters().codeEpoch.exists()) {
      return signs.counters().codeEpoch.changed();
    }
    // From JDK 20 on there is no sweeper, and only collections free code.
    SweepWatch sweeps = signs.sweeps();
    return sweeps == null ? signs.counters().collected() : sweeps.poll(clock.getAsLong());
  }

  private long pollForCodeSettledSince() {
    poll();
    return codeSettledSince();
  }

  private long codeSettledSince() {
    return freesCodeUnseen ? clock.getAsLong() : codeSettledSince;
  }

  /**
   * Whether a stripped VM frees code with no sign that can be read. Without flushing the sweeper
   * leaves hotness alone, and Shenandoah counts its cycles only in a performance counter.
   */
  private boolean leavesNoSign(VmCounters counters, boolean hasSweeper) {
    return hasSweeper
        ? !vm.flags().isOn(memory, "UseCodeCacheFlushing")
        : !counters.fullCollections.exists() && vm.flags().isOn(memory, "UseShenandoahGC");
  }
}
