package dev.jfathom.process.unwind;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.walk.FrameUnwinder;
import dev.jfathom.core.walk.Positions;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.SuspendHook;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.core.walk.Walker;
import dev.jfathom.elf.NativeUnwinder;
import dev.jfathom.elf.loaded.ImageSource;
import dev.jfathom.elf.loaded.NativeCode;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.elf.symbols.Binaries;
import dev.jfathom.hotspot.HotSpotVm;
import dev.jfathom.hotspot.unwind.HotSpotUnwinder;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A walker with the unwinders for one address space, be it a live process or a recording of one. It
 * knows only native code until {@link #openJvm()} succeeds. Not thread-safe.
 */
public final class Unwinding {
  private static final int REHEARSAL_STACK = 256;

  private final Architecture architecture;
  private final Memory memory;
  private final boolean fullStack;
  private final NativeCode code;
  private FrameTable frames;
  private Walker walker;
  private @Nullable HotSpotVm vm;
  private @Nullable HotSpotUnwinder javaUnwinder;

  /** With {@code fullStack}, a walk goes on below a thread's first Java frame. */
  public Unwinding(
      Architecture architecture,
      Memory memory,
      ImageSource images,
      FrameTable frames,
      boolean fullStack) {
    this.architecture = architecture;
    this.memory = memory;
    this.fullStack = fullStack;
    code = new NativeCode(architecture, memory, images, new Binaries());
    useFrames(frames);
  }

  /** Starts again with new unwinders, since their caches hold the numbers of frames. */
  public void useFrames(FrameTable fresh) {
    frames = fresh;
    FrameUnwinder nativeUnwinder = new NativeUnwinder(code, frames);
    javaUnwinder = vm == null ? null : vm.newUnwinder(frames, !fullStack);
    walker =
        new Walker(
            architecture,
            frames,
            javaUnwinder == null ? List.of(nativeUnwinder) : List.of(javaUnwinder, nativeUnwinder));
  }

  /** Takes a mapping event, and returns whether {@link #refreshCode} should be called. */
  public boolean codeMapped(Mapping mapping) {
    if (mapping.path().equals(Mapping.UNKNOWN.path())) {
      code.eventsMissed();
      return true;
    }
    return code.mapped(mapping);
  }

  /** Reads the mappings again. */
  public void refreshCode() {
    code.refresh();
  }

  public List<NativeModule> modules() {
    return code.modules();
  }

  public boolean hasJvmLibrary() {
    return jvmLibrary().isPresent();
  }

  /**
   * Adds the JVM's unwinder. False if no JVM is loaded, or it is still starting.
   *
   * @throws SetupException as {@link HotSpotVm#open} does
   */
  public boolean openJvm() {
    Optional<NativeModule> library = jvmLibrary();
    if (vm == null && library.isPresent()) {
      HotSpotVm.open(architecture, memory, library.get()::addressOf, System::nanoTime)
          .ifPresent(this::wire);
    }
    return vm != null;
  }

  /** The same for a live process, whose JVM is from now on watched for freeing what was sampled. */
  public boolean openRunningJvm() {
    openJvm();
    vm().ifPresent(opened -> opened.reuse().start());
    return vm != null;
  }

  /** Such as {@code HotSpot 21.0.10+7}, or {@code native}. */
  public String runtime() {
    return vm == null ? "native" : vm.description();
  }

  /** See {@link HotSpotVm#newSuspendHook}. Empty while no JVM is open. */
  public Optional<SuspendHook> newSuspendHook(Memory target) {
    return vm().flatMap(opened -> opened.newSuspendHook(target));
  }

  /** See {@link Walker#targetAdvanced()}. */
  public void targetAdvanced() {
    walker.targetAdvanced();
  }

  /** The result is valid until the next walk. */
  public WalkedStack walk(StackSnapshot snapshot) {
    return walker.walk(snapshot);
  }

  /** Also notes where each frame stands. */
  public WalkedStack walk(StackSnapshot snapshot, Positions positions) {
    return walker.walk(snapshot, positions);
  }

  /**
   * Reads the JVM's symbols and runs our own code, by walking an empty stack from all kinds of pc.
   * The first samples would otherwise wait for that, while their code is being freed.
   */
  public void warmUp() {
    if (vm == null) {
      return;
    }
    StackSnapshot snapshot = new StackSnapshot(architecture);
    snapshot.identify(0, 0, System.nanoTime());
    snapshot.registers().setSp(0);
    snapshot.prepareStack(0, REHEARSAL_STACK);
    LongStream functions =
        jvmLibrary().stream()
            .flatMapToLong(library -> library.addressOf(HotSpotVm.ENTRY_POINT).stream());
    for (long pc : LongStream.concat(functions, LongStream.of(vm.somePcs())).toArray()) {
      snapshot.registers().setPc(pc);
      walker.walk(snapshot);
    }
  }

  /** Present once {@link #openJvm()} has succeeded. */
  public Optional<HotSpotVm> vm() {
    return Optional.ofNullable(vm);
  }

  /** Present with {@link #vm()}. */
  public Optional<HotSpotUnwinder> javaUnwinder() {
    return Optional.ofNullable(javaUnwinder);
  }

  private Optional<NativeModule> jvmLibrary() {
    return code.modules().stream().filter(m -> m.fileName().equals(HotSpotVm.LIBRARY)).findFirst();
  }

  private void wire(HotSpotVm opened) {
    vm = opened;
    useFrames(frames);
  }
}
