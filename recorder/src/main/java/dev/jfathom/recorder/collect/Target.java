package dev.jfathom.recorder.collect;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.runtime.RuntimeInstance;
import dev.jfathom.core.runtime.Runtimes;
import dev.jfathom.core.runtime.ThreadNames;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.linux.proc.PidWatch;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.process.find.Programs;
import dev.jfathom.process.unwind.ProcessImages;
import dev.jfathom.process.unwind.Unwinding;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One process running one program, with the unwinders for what it has loaded. It is a native
 * program until a runtime is detected in it.
 */
public final class Target {
  /**
   * For this long after a launched runtime was loaded, our own code is cold and the walks lag far
   * behind the samples. So the process's memory is kept readable in case it exits.
   */
  private static final long KEPT_NANOS = 10_000_000_000L;

  /**
   * A mapping event can be lost, so the mappings are read again after a failed walk, at most this
   * often.
   */
  private static final long RECHECK_NANOS = 250_000_000;

  private static final long START_POLL_NANOS = 500_000;
  private static final int WARM_UP_THREADS = 4;

  private final ProcessFiles files;
  private final Architecture architecture;
  private final ProcessMemory memory;
  private final PidWatch pidWatch;
  private final Unwinding unwinding;
  private final RuntimeWatch watch;
  private final Targets.Settings settings;

  private boolean codeChanged;
  private long recheckedNanos;
  private boolean advanced;
  private String program = "";

  Target(int pid, FrameTable frames, Targets.Settings settings) {
    this.settings = settings;
    pidWatch = new PidWatch(pid);
    files = new ProcessFiles(pid);
    architecture = files.architecture();
    memory = new ProcessMemory(pid);
    unwinding =
        new Unwinding(
            architecture,
            memory,
            new ProcessImages(files),
            settings.binaries(),
            frames,
            settings.fullStack());
    watch = new RuntimeWatch(unwinding, this::isSameProgram, this::open);
    noticeLibrary();
  }

  public ProcessFiles files() {
    return files;
  }

  public Architecture architecture() {
    return architecture;
  }

  /** The process's memory. Only the recording's thread may use it. */
  public Memory memory() {
    return memory;
  }

  /** The process's runtime; null until one has been detected. */
  public @Nullable OpenRuntime runtime() {
    return watch.runtime();
  }

  /** What the process has loaded, as far as the mapping events have told. */
  public List<NativeModule> modules() {
    refreshCode();
    return unwinding.modules();
  }

  /** Whether the process has been reaped, so that its ids may be another's. */
  public boolean isReaped() {
    boolean reaped = pidWatch.isReaped();
    if (reaped) {
      memory.disconnect();
    }
    return reaped;
  }

  boolean isGone() {
    return isReaped() || memory.access() == ProcessMemory.Access.GONE;
  }

  /** Why a runtime that is loaded could not be opened. */
  Optional<SetupException> refusal() {
    return watch.refusal();
  }

  /** Throws why the process's runtime is refused, unless its native frames are to be recorded. */
  void checkAccepted() {
    if (refusal().isPresent() && !watch.allowsNativeFrames()) {
      throw refusal().get();
    }
  }

  /** The name of the program; empty if the process exited before it could be read. */
  String program() {
    // There is no command line in the middle of an exec either.
    if (program.isEmpty() && !isReaped() && !files.commandLine().isEmpty()) {
      program = Programs.nameOf(files.pid());
    }
    return program;
  }

  void codeMapped(Mapping code) {
    codeChanged |= unwinding.codeMapped(code);
    if (Runtimes.withLibrary(code.fileName()) != null) {
      attemptRuntime(true);
    }
  }

  void useFrames(FrameTable fresh) {
    unwinding.useFrames(fresh);
  }

  /**
   * Notes that the process has run since the last walk, so that cached reads may be out of date.
   */
  void advanced() {
    advanced = true;
  }

  /**
   * Call before recording: waits for a runtime that is starting, and loads the classes for walks.
   */
  void prepare() {
    attemptRuntime(true);
    while (runtime() == null && watch.isYoungerThan(RuntimeWatch.START_NANOS) && !isReaped()) {
      LockSupport.parkNanos(START_POLL_NANOS);
      attemptRuntime(true);
    }
    unwinding.warmUp();
    OpenRuntime runtime = runtime();
    ThreadNames names = runtime == null ? null : runtime.names();
    if (names != null) {
      for (int tid : Arrays.stream(files.threads()).limit(WARM_UP_THREADS).toArray()) {
        var _ = names.readerOf(files.innerThreadId(tid)).get();
      }
    }
    // Libraries can be loaded between now and the first mapping event.
    codeChanged = true;
  }

  /** Call between batches. Returns whether samples should be walked without delay. */
  boolean poll() {
    if (!watch.isYoungerThan(KEPT_NANOS)) {
      memory.stopKeeping();
    }
    attemptRuntime(false);
    OpenRuntime runtime = runtime();
    // Many launched programs exit this soon, and what has not been read by then is lost.
    boolean isYoung =
        watch.isYoungerThan(RuntimeWatch.START_NANOS) && (runtime == null || settings.isLaunched());
    return (runtime != null || isYoung)
        && !isReaped()
        && ((runtime != null && runtime.instance().codeReuse().refresh()) || isYoung);
  }

  /** Walks a snapshot. The result is valid until the next walk. */
  WalkedStack walk(StackSnapshot snapshot) {
    if (advanced) {
      advanced = false;
      attemptRuntime(true);
      unwinding.targetAdvanced();
      OpenRuntime runtime = runtime();
      ThreadNames names = runtime == null ? null : runtime.names();
      if (names != null) {
        names.targetAdvanced();
      }
    }
    refreshCode();
    WalkedStack walked = unwinding.walk(snapshot);
    if (mayHaveMetNewCode(walked) && snapshot.timeNanos() - recheckedNanos > RECHECK_NANOS) {
      recheckedNanos = snapshot.timeNanos();
      codeChanged = true;
      refreshCode();
      attemptRuntime(true);
      return unwinding.walk(snapshot);
    }
    return walked;
  }

  /**
   * Switches the precision flag off again if it was on only for the recording. That flag is the
   * only change that is ever made to the process.
   */
  void release() {
    OpenRuntime runtime = runtime();
    if (runtime != null) {
      runtime.precision().restore();
    }
    settings.hooks().remove(files.pid());
    memory.stopKeeping();
    pidWatch.close();
  }

  private static boolean mayHaveMetNewCode(WalkedStack walked) {
    return walked.guessed()
        || walked.stopReason() == StopReason.UNKNOWN_CODE
        || walked.stopReason() == StopReason.NO_CALLER;
  }

  private void attemptRuntime(boolean isNeeded) {
    if (runtime() == null && !isReaped()) {
      // At the last attempt, the loader may have been midway through mapping the library.
      codeChanged |= refusal().isPresent() && watch.isYoungerThan(RuntimeWatch.START_NANOS);
      refreshCode();
      watch.attempt(isNeeded);
    }
  }

  private void refreshCode() {
    if (codeChanged && !isReaped()) {
      codeChanged = false;
      unwinding.refreshCode();
      noticeLibrary();
    }
  }

  private void noticeLibrary() {
    if (watch.noticeLibrary() && settings.isLaunched()) {
      EarlyPrecision.switchOn(files.pid());
      memory.keepPastExit();
    }
  }

  private boolean isSameProgram() {
    return memory.access() != ProcessMemory.Access.GONE
        && files.architecture().equals(architecture);
  }

  private OpenRuntime open(RuntimeInstance runtime) {
    OpenRuntime opened =
        new OpenRuntime(runtime, new Precision(runtime, files, pidWatch, settings.precision()));
    runtime
        .newSuspendHook(new ProcessMemory(files.pid()))
        .ifPresent(hook -> settings.hooks().put(files.pid(), hook));
    return opened;
  }
}
