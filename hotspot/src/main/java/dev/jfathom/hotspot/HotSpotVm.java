package dev.jfathom.hotspot;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.SuspendHook;
import dev.jfathom.hotspot.alloc.Allocations;
import dev.jfathom.hotspot.cache.ReuseWatch;
import dev.jfathom.hotspot.code.SamplePcs;
import dev.jfathom.hotspot.continuation.ContinuationSaver;
import dev.jfathom.hotspot.continuation.SavedTags;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.layout.VmFlags;
import dev.jfathom.hotspot.layout.VmLayout;
import dev.jfathom.hotspot.layout.VmSymbols;
import dev.jfathom.hotspot.lock.LockObjects;
import dev.jfathom.hotspot.thread.JavaThreads;
import dev.jfathom.hotspot.unwind.FrameConventions;
import dev.jfathom.hotspot.unwind.HotSpotUnwinder;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/**
 * One HotSpot VM. Its unwinder and its threads read through one cache, which the unwinder drops
 * when it is told that the target advanced.
 */
public final class HotSpotVm {
  public static final String LIBRARY = "libjvm.so";

  /** A function that the library exports. */
  public static final String ENTRY_POINT = "JNI_CreateJavaVM";

  private static final int MAX_RELEASE_LENGTH = 128;
  private static final int REHEARSED_BLOBS = 60;

  private final Architecture architecture;
  private final MemoryReader memory;
  private final VmLayout layout;
  private final VmFlags flags;
  private final ReuseWatch reuse;

  private HotSpotVm(
      Architecture architecture, MemoryReader memory, VmLayout layout, LongSupplier clock) {
    this.architecture = architecture;
    this.memory = memory;
    this.layout = layout;
    flags = new VmFlags(memory, layout.flags());
    reuse = new ReuseWatch(memory, layout, clock);
  }

  /**
   * Empty while the VM is starting; it has then compiled nothing yet.
   *
   * @param clock the one by which snapshots are timed
   * @throws SetupException if the VM lacks something that is needed, and also in the moment between
   *     its library being mapped and being initialised
   */
  public static Optional<HotSpotVm> open(
      Architecture architecture, Memory target, VmSymbols symbols, LongSupplier clock) {
    MemoryReader memory = new MemoryReader(target, architecture.wordSize());
    return VmLayout.read(memory, symbols).map(vm -> new HotSpotVm(architecture, memory, vm, clock));
  }

  /** Such as {@code HotSpot 21.0.10+7}. */
  public String description() {
    String release = memory.string(memory.word(layout.releaseAddress()), MAX_RELEASE_LENGTH);
    String version = Integer.toString(layout.javaVersion());
    if (release == null) {
      return "HotSpot " + version;
    }
    return "HotSpot " + (release.startsWith(version) ? release : version + " (" + release + ")");
  }

  /** See {@link HotSpotUnwinder}. */
  public HotSpotUnwinder newUnwinder(FrameTable frames, boolean endAtJavaRoot) {
    return new HotSpotUnwinder(architecture, memory, layout, reuse, frames, endAtJavaRoot);
  }

  /** To be started for a VM that runs, and then polled between batches of samples. */
  public ReuseWatch reuse() {
    return reuse;
  }

  public JavaThreads newThreads() {
    return new JavaThreads(memory, layout.threads(), new JavaHeap(memory, layout, flags));
  }

  /**
   * What saves a virtual thread's frames; empty for a VM that has none.
   *
   * @param target for the hook's use alone, since it runs on another thread
   */
  public Optional<SuspendHook> newSuspendHook(Memory target) {
    if (layout.threads().currentThreadObject == null) {
      return Optional.empty();
    }
    MemoryReader reader = new MemoryReader(target, architecture.wordSize());
    JavaHeap heap = new JavaHeap(reader, layout, flags);
    return Optional.of(
        new ContinuationSaver(reader, heap, new JavaThreads(reader, layout.threads(), heap)));
  }

  /**
   * For threads that keep still.
   *
   * @param target for its use alone
   * @throws SetupException if the VM lacks something that is needed
   */
  public VmThreads newVmThreads(Memory target) {
    MemoryReader reader = new MemoryReader(target, architecture.wordSize());
    return new VmThreads(
        layout.threads(),
        FrameConventions.of(architecture, layout.javaVersion()),
        new LockObjects(reader, layout.late().states(), new JavaHeap(reader, layout, flags)));
  }

  /** Reads the target through a cache of its own. */
  public Allocations newAllocations(Memory target) {
    return new Allocations(new MemoryReader(target, architecture.wordSize()), layout, flags);
  }

  /** The name of the virtual thread in a snapshot that was taken with the hook. */
  public static Optional<String> virtualThreadName(StackSnapshot snapshot) {
    return Optional.ofNullable(SavedTags.threadName(snapshot.saved()));
  }

  /** Whether this is the frame in which a carrier thread runs a virtual one. */
  public static boolean isCarriersLast(Frame frame) {
    return frame.routine().name().equals("enterSpecial")
        && frame.routine().owner().equals("jdk/internal/vm/Continuation");
  }

  /** Whether a thread in this frame has come to a safepoint, whatever its state says in Java 8. */
  public static boolean isSafepointWait(Frame frame) {
    return frame.routine().name().equals("SafepointSynchronize::block");
  }

  /** Addresses in code of many kinds, on which to rehearse walks. */
  public long[] somePcs() {
    return SamplePcs.somePcs(memory, layout.code(), REHEARSED_BLOBS);
  }

  /** Whether code that is compiled now gets debug information between safepoints too. */
  public boolean recordsAllPositions() {
    return flags.debugNonSafepoints();
  }

  /** The byte that turns {@link #recordsAllPositions()} on. Each compilation reads it anew. */
  public OptionalLong allPositionsSwitch() {
    return flags.debugNonSafepointsAddress();
  }
}
