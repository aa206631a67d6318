package dev.jfathom.hotspot;

import static java.util.Objects.requireNonNull;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.AddressSpace;
import dev.jfathom.core.runtime.CodeReuse;
import dev.jfathom.core.runtime.PrecisionFlag;
import dev.jfathom.core.runtime.RuntimeAllocations;
import dev.jfathom.core.runtime.RuntimeInstance;
import dev.jfathom.core.runtime.RuntimeThreads;
import dev.jfathom.core.runtime.ThreadNames;
import dev.jfathom.core.walk.FrameUnwinder;
import dev.jfathom.core.walk.SaveScript;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.SuspendHook;
import dev.jfathom.hotspot.alloc.Allocations;
import dev.jfathom.hotspot.cache.ReuseWatch;
import dev.jfathom.hotspot.code.SamplePcs;
import dev.jfathom.hotspot.continuation.ContinuationSaver;
import dev.jfathom.hotspot.continuation.ContinuationScript;
import dev.jfathom.hotspot.continuation.SavedTags;
import dev.jfathom.hotspot.heap.JavaHeap;
import dev.jfathom.hotspot.layout.VmFlags;
import dev.jfathom.hotspot.layout.VmLayout;
import dev.jfathom.hotspot.lock.LockObjects;
import dev.jfathom.hotspot.thread.JavaThreads;
import dev.jfathom.hotspot.unwind.FrameConventions;
import dev.jfathom.hotspot.unwind.HotSpotUnwinder;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One HotSpot VM. Its unwinder and its thread names read through one cache, which the unwinder
 * drops when it is told that the target has advanced.
 */
final class HotSpotVm implements RuntimeInstance {
  /** A function that the library exports. */
  private static final String ENTRY_POINT = "JNI_CreateJavaVM";

  /** Java 8's VM reports its version as 25, followed by the update number. */
  private static final Pattern VERSION = Pattern.compile("HotSpot (?:8 \\(25\\.(\\d+)|([\\d.]+))");

  private static final int MAX_RELEASE_LENGTH = 128;
  private static final int WARM_UP_BLOBS = 60;

  private final AddressSpace process;
  private final MemoryReader memory;
  private final VmLayout layout;
  private final VmFlags flags;
  private final ReuseWatch reuse;
  private @Nullable HotSpotUnwinder unwinder;

  HotSpotVm(AddressSpace process, MemoryReader memory, VmLayout layout) {
    this.process = process;
    this.memory = memory;
    this.layout = layout;
    flags = new VmFlags(memory, layout.flags());
    reuse = new ReuseWatch(memory, layout, process.clock());
  }

  @Override
  public String description() {
    String release = memory.string(memory.word(layout.releaseAddress()), MAX_RELEASE_LENGTH);
    String version = Integer.toString(layout.javaVersion());
    if (release == null) {
      return "HotSpot " + version;
    }
    return "HotSpot " + (release.startsWith(version) ? release : version + " (" + release + ")");
  }

  @Override
  public String version() {
    Matcher version = VERSION.matcher(description());
    if (!version.lookingAt()) {
      return description();
    }
    return version.group(1) != null ? "1.8.0_" + version.group(1) : version.group(2);
  }

  @Override
  public FrameUnwinder newUnwinder(FrameTable frames, boolean endAtManagedRoot) {
    unwinder =
        new HotSpotUnwinder(
            process.architecture(), memory, layout, reuse, frames, endAtManagedRoot);
    return unwinder;
  }

  @Override
  public List<String> caveats() {
    return Caveats.of(layout, new JavaHeap(memory, layout, flags));
  }

  @Override
  public CodeReuse codeReuse() {
    return reuse;
  }

  @Override
  public long[] warmUpPcs() {
    return LongStream.concat(
            process.library().addressOf(ENTRY_POINT).stream(),
            LongStream.of(SamplePcs.somePcs(memory, layout.code(), WARM_UP_BLOBS)))
        .toArray();
  }

  @Override
  public Optional<ThreadNames> newThreadNames() {
    return Optional.of(
        new JavaThreads(memory, layout.threads(), new JavaHeap(memory, layout, flags)));
  }

  /** Empty for a VM that has no virtual threads. */
  @Override
  public Optional<SuspendHook> newSuspendHook(Memory target) {
    if (layout.threads().currentThreadObject == null) {
      return Optional.empty();
    }
    MemoryReader reader = new MemoryReader(target, memory.wordSize());
    JavaHeap heap = new JavaHeap(reader, layout, flags);
    return Optional.of(
        new ContinuationSaver(reader, heap, new JavaThreads(reader, layout.threads(), heap)));
  }

  /**
   * Empty for a VM that has no virtual threads, and for a 32-bit VM, whose generated code keeps the
   * thread in no register.
   */
  @Override
  public Optional<SaveScript> newSaveScript() {
    Architecture cpu = process.architecture();
    int threadRegister = FrameConventions.of(cpu, layout.javaVersion()).threadRegister();
    if (layout.threads().currentThreadObject == null || threadRegister < 0) {
      return Optional.empty();
    }
    MemoryReader reader = new MemoryReader(process.memory(), memory.wordSize());
    return layout
        .late()
        .continuations()
        .map(found ->
            new ContinuationScript(
                reader,
                layout,
                found,
                cpu,
                threadRegister,
                () -> new JavaHeap(reader, layout, flags)));
  }

  @Override
  public Optional<String> virtualThreadName(StackSnapshot snapshot) {
    return Optional.ofNullable(SavedTags.threadName(snapshot.saved()));
  }

  @Override
  public Optional<RuntimeThreads> newThreads() {
    MemoryReader reader = new MemoryReader(process.memory(), memory.wordSize());
    LockObjects locks =
        new LockObjects(reader, layout.late().states(), new JavaHeap(reader, layout, flags));
    return Optional.of(
        new VmThreads(
            layout.threads(),
            FrameConventions.of(process.architecture(), layout.javaVersion()),
            locks,
            () -> requireNonNull(unwinder).frameMonitors(locks)));
  }

  @Override
  public Optional<RuntimeAllocations> newAllocations(Memory target) {
    return Optional.of(new Allocations(new MemoryReader(target, memory.wordSize()), layout, flags));
  }

  /** Each compilation reads the flag again, so it can be set in a running VM. */
  @Override
  public Optional<PrecisionFlag> unsetPrecisionFlag() {
    return flags.debugNonSafepoints()
        ? Optional.empty()
        : Optional.of(
            new PrecisionFlag("DebugNonSafepoints", flags.debugNonSafepointsAddress().orElse(0)));
  }
}
