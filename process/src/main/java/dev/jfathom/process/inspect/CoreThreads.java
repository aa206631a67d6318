package dev.jfathom.process.inspect;

import static java.util.Objects.requireNonNull;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.dump.Capture;
import dev.jfathom.core.dump.Crash;
import dev.jfathom.core.dump.OsThread;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.runtime.Runtimes;
import dev.jfathom.core.walk.Positions;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.core.walk.Walker;
import dev.jfathom.elf.NativeUnwinder;
import dev.jfathom.elf.core.CoreFile;
import dev.jfathom.elf.core.CoreThread;
import dev.jfathom.elf.core.Signal;
import dev.jfathom.elf.loaded.ImageSource;
import dev.jfathom.elf.loaded.NativeCode;
import dev.jfathom.elf.symbols.Binaries;
import dev.jfathom.process.find.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The threads in a core file. */
public final class CoreThreads implements ThreadSource {
  /** How much stack is searched for the fault. A JVM's crash report uses some tens of KiB. */
  private static final int MAX_HANDLER_STACK = 1 << 20;

  private final CoreFile core;
  private final Map<Integer, Registers> registersById = new LinkedHashMap<>();
  private boolean lacksRuntime;

  /**
   * Opens a core. The process's files are looked for under {@code sysroot}.
   *
   * @throws SetupException if this is no core, or one that cannot be used
   */
  public CoreThreads(Path file, Path sysroot) {
    core =
        CoreFile.open(
            file,
            sysroot,
            path -> Runtimes.all().stream().anyMatch(runtime -> runtime.changesWhileRunning(path)));
    core.threads().forEach(thread -> registersById.put(thread.id(), thread.registers()));
  }

  @Override
  public int pid() {
    return core.pid();
  }

  @Override
  public String program() {
    return Programs.nameOf(core.commandLine());
  }

  @Override
  public Architecture architecture() {
    return core.architecture();
  }

  @Override
  public Memory memory() {
    return core;
  }

  @Override
  public ImageSource images() {
    return core;
  }

  @Override
  public List<OsThread> threads() {
    return registersById.keySet().stream().sorted().map(id -> new OsThread(id, id, "")).toList();
  }

  @Override
  public Capture capture(OsThread thread, Registers registers, Runnable copy) {
    registers.copyFrom(requireNonNull(registersById.get(thread.tid())));
    copy.run();
    return Capture.STOPPED;
  }

  @Override
  public boolean isLive() {
    return false;
  }

  /** If the core is incomplete, that is the likely cause, so go on with native frames only. */
  @Override
  public void runtimeIsUnreadable(SetupException failure) {
    if (core.warnings().isEmpty()) {
      throw failure;
    }
    lacksRuntime = true;
  }

  @Override
  public Optional<Crash> crash() {
    CoreThread first = core.threads().getFirst();
    return core.fatalSignal()
        .map(this::describe)
        .map(last -> handledBy(first).map(s -> describe(s) + ", then " + last).orElse(last))
        .map(description -> new Crash(first.id(), description));
  }

  @Override
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(core.warnings());
    if (lacksRuntime) {
      warnings.add("The runtime's own data cannot be read, so its frames and names are missing.");
    }
    return warnings;
  }

  @Override
  public void close() {
    core.close();
  }

  /**
   * The original signal. A JVM handles a fault by reporting it and aborting, so the fault is found
   * in a signal frame.
   */
  private Optional<Signal> handledBy(CoreThread thread) {
    StackSnapshot snapshot = new StackSnapshot(architecture());
    snapshot.registers().copyFrom(thread.registers());
    long sp = thread.registers().sp();
    byte[] stack = snapshot.prepareStack(sp, MAX_HANDLER_STACK);
    snapshot.prepareStack(sp, core.read(sp, stack, 0, MAX_HANDLER_STACK));

    FrameTable frames = new FrameTable();
    NativeUnwinder unwinder =
        new NativeUnwinder(new NativeCode(architecture(), core, core, new Binaries()), frames);
    Positions positions = new Positions();
    WalkedStack walked =
        new Walker(architecture(), frames, List.of(unwinder)).walk(snapshot, positions);
    // The outermost signal frame is the earliest; the crash report can itself have faulted.
    for (int i = walked.depth() - 1; i > 0; i--) {
      if (!positions.atReturnAddress(i)) {
        return core.signalInFrame(positions.sp(i - 1));
      }
    }
    return Optional.empty();
  }

  private String describe(Signal signal) {
    StringBuilder text = new StringBuilder(signal.name());
    signal.address().ifPresent(at -> text.append(" at address 0x").append(Long.toHexString(at)));
    if (signal.sender().isPresent() && signal.sender().getAsInt() != core.pid()) {
      text.append(" sent by process ").append(signal.sender().getAsInt());
    }
    return text.toString();
  }
}
