package dev.jfathom.process.unwind;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.runtime.AddressSpace;
import dev.jfathom.core.runtime.Detection;
import dev.jfathom.core.runtime.ProcessFileView;
import dev.jfathom.core.runtime.RuntimeInstance;
import dev.jfathom.core.runtime.RuntimeProvider;
import dev.jfathom.core.runtime.Runtimes;
import dev.jfathom.core.walk.FrameUnwinder;
import dev.jfathom.core.walk.Positions;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.core.walk.Walker;
import dev.jfathom.elf.NativeUnwinder;
import dev.jfathom.elf.loaded.ImageSource;
import dev.jfathom.elf.loaded.NativeCode;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.elf.symbols.Binaries;
import dev.jfathom.linux.proc.ProcessFiles;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A walker with the unwinders for one address space: a live process, a core file or a fixture. It
 * knows only native code until {@link #detect()} finds a runtime. Not thread-safe.
 */
public final class Unwinding {
  private static final int WARM_UP_STACK = 256;
  private static final Detection ABSENT = new Detection.Absent();

  private record Loaded(RuntimeProvider provider, NativeModule library) {}

  private final Architecture architecture;
  private final Memory memory;
  private final boolean fullStack;
  private final NativeCode code;
  private final ImageSource images;
  private FrameTable frames;
  private Walker walker;
  private @Nullable RuntimeInstance runtime;

  /** Uses its own indexes of files, which are not shared. */
  public Unwinding(
      Architecture architecture,
      Memory memory,
      ImageSource images,
      FrameTable frames,
      boolean fullStack) {
    this(architecture, memory, images, new Binaries(), frames, fullStack);
  }

  /**
   * Reads the mappings, but opens no file.
   *
   * @param binaries the indexes of files, which one thread can share among its processes
   * @param fullStack whether a walk goes on below a thread's first managed frame
   */
  public Unwinding(
      Architecture architecture,
      Memory memory,
      ImageSource images,
      Binaries binaries,
      FrameTable frames,
      boolean fullStack) {
    this.architecture = architecture;
    this.memory = memory;
    this.fullStack = fullStack;
    this.images = images;
    code = new NativeCode(architecture, memory, images, binaries);
    useFrames(frames);
  }

  /** For a live process. It reads through the given memory. */
  public static Unwinding of(
      ProcessFiles process, Memory memory, FrameTable frames, boolean fullStack) {
    return new Unwinding(
        process.architecture(), memory, new ProcessImages(process), frames, fullStack);
  }

  /** Starts again with new unwinders, since their caches hold the numbers of frames. */
  public void useFrames(FrameTable fresh) {
    frames = fresh;
    FrameUnwinder nativeUnwinder = new NativeUnwinder(code, frames);
    walker =
        new Walker(
            architecture,
            frames,
            runtime == null
                ? List.of(nativeUnwinder)
                : List.of(runtime.newUnwinder(frames, !fullStack), nativeUnwinder));
  }

  /** Takes a mapping event, and returns whether {@link #refreshCode} should be called. */
  public boolean codeMapped(Mapping mapping) {
    walker.codeChanged();
    if (mapping.path().equals(Mapping.UNKNOWN.path())) {
      code.eventsMissed();
      return true;
    }
    return code.mapped(mapping);
  }

  /** Reads the mappings again. */
  public void refreshCode() {
    walker.codeChanged();
    code.refresh();
  }

  public List<NativeModule> modules() {
    return code.modules();
  }

  public boolean hasRuntimeLibrary() {
    return runtimeLibrary() != null;
  }

  /** Makes one attempt to open the runtime, and adds its unwinder on success. Never waits. */
  public Detection detect() {
    if (runtime != null) {
      return new Detection.Attached(runtime);
    }
    Loaded loaded = runtimeLibrary();
    if (loaded == null) {
      return ABSENT;
    }
    ProcessFileView files = new MappedFileView(code, images);
    Detection detection =
        loaded
            .provider()
            .detect(
                new AddressSpace(
                    architecture, memory, loaded.library()::addressOf, files, System::nanoTime));
    if (detection instanceof Detection.Attached(RuntimeInstance opened)) {
      runtime = opened;
      useFrames(frames);
    }
    return detection;
  }

  /**
   * As {@link #detect()}, and returns whether a runtime is open.
   *
   * @throws SetupException if the runtime is refused
   */
  public boolean openRuntime() {
    if (detect() instanceof Detection.Refused(SetupException reason)) {
      throw reason;
    }
    return runtime != null;
  }

  /**
   * As {@link #openRuntime()}, for a live process. It also starts watching the runtime for code
   * that is freed.
   */
  public boolean openRunningRuntime() {
    openRuntime();
    runtime().ifPresent(opened -> opened.codeReuse().start());
    return runtime != null;
  }

  /** Present once a runtime has been detected. */
  public Optional<RuntimeInstance> runtime() {
    return Optional.ofNullable(runtime);
  }

  /** Such as {@code HotSpot 21.0.10+7}, or {@code native}. */
  public String description() {
    return runtime == null ? RecordingInfo.NO_RUNTIME : runtime.description();
  }

  /** Call this before walking snapshots that were taken after the last call. */
  public void targetAdvanced() {
    walker.targetAdvanced();
  }

  /** Walks a snapshot. The result is valid until the next walk. */
  public WalkedStack walk(StackSnapshot snapshot) {
    return walker.walk(snapshot);
  }

  /** Walks a snapshot, and also records the pc and sp of each frame. */
  public WalkedStack walk(StackSnapshot snapshot, Positions positions) {
    return walker.walk(snapshot, positions);
  }

  /**
   * Reads the runtime's symbols and loads our own classes, by walking an empty stack from many
   * kinds of pc. The first samples would otherwise wait for that, while their code is being freed.
   */
  public void warmUp() {
    if (runtime == null) {
      return;
    }
    StackSnapshot snapshot = new StackSnapshot(architecture);
    snapshot.identify(0, 0, System.nanoTime());
    snapshot.registers().setSp(0);
    snapshot.prepareStack(0, WARM_UP_STACK);
    for (long pc : runtime.warmUpPcs()) {
      snapshot.registers().setPc(pc);
      walker.walk(snapshot);
    }
  }

  /** The executable, which is the first ELF file, stands for a library that is linked into it. */
  private @Nullable Loaded runtimeLibrary() {
    RuntimeProvider linked = null;
    for (NativeModule module : code.modules()) {
      RuntimeProvider provider = Runtimes.withLibrary(module.fileName());
      if (provider != null) {
        return new Loaded(provider, module);
      }
      linked = linked != null ? linked : Runtimes.withCodeIn(module.fileName());
    }
    for (NativeModule module : code.modules()) {
      if (linked != null && module.image() != null) {
        return new Loaded(linked, module);
      }
    }
    return null;
  }
}
