package dev.jfathom.recorder.collect;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.core.walk.SuspendHook;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.hotspot.HotSpotVm;
import dev.jfathom.hotspot.VmThreads;
import dev.jfathom.hotspot.alloc.Allocations;
import dev.jfathom.hotspot.cache.ReuseWatch;
import dev.jfathom.hotspot.thread.JavaThreads;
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
 * program until a JVM is found in it.
 */
final class Target {
  /** A JVM needs some tens of milliseconds from being loaded to compiling its first method. */
  private static final long JVM_START_NANOS = 500_000_000;

  /**
   * While a launched JVM is this young, our own code is cold and its walks lag far behind. So the
   * JVM's memory is kept if it exits.
   */
  private static final long KEPT_NANOS = 10_000_000_000L;

  private static final long JVM_POLL_NANOS = 500_000;

  /** News of a library can be missed, so failed walks have the mappings read again, this often. */
  private static final long RECHECK_NANOS = 250_000_000;

  private static final int REHEARSED_THREADS = 4;

  /** What is known once the VM is up. */
  record Jvm(String description, JavaThreads threads, ReuseWatch reuse, Precision precision) {}

  private final ProcessFiles files;
  private final Architecture architecture;
  private final ProcessMemory memory;
  private final Precision.Policy precisionPolicy;
  private final PidWatch pidWatch;
  private final Unwinding unwinding;
  private boolean codeChanged;
  private long recheckedNanos;
  private boolean advanced;
  private boolean gone;
  private boolean isOld;
  private @Nullable Backoff jvmAttempts;
  private @Nullable SetupException refusal;
  private @Nullable Jvm jvm;
  private String program = "";
  private @Nullable VmThreads vmThreads;
  private @Nullable Allocations allocations;
  private volatile @Nullable SuspendHook hook;

  Target(int pid, FrameTable frames, boolean fullStack, Precision.Policy precisionPolicy) {
    this.precisionPolicy = precisionPolicy;
    pidWatch = new PidWatch(pid);
    files = new ProcessFiles(pid);
    architecture = files.architecture();
    memory = new ProcessMemory(pid);
    unwinding = new Unwinding(architecture, memory, new ProcessImages(files), frames, fullStack);
    noticeJvmLibrary();
  }

  ProcessFiles files() {
    return files;
  }

  Architecture architecture() {
    return architecture;
  }

  @Nullable Jvm jvm() {
    return jvm;
  }

  /** Null while there is no JVM. Opened when first asked for. */
  @Nullable VmThreads vmThreads() {
    if (vmThreads == null && jvm != null) {
      vmThreads = unwinding.vm().orElseThrow().newVmThreads(memory);
    }
    return vmThreads;
  }

  /** Null while there is no JVM. Opened when first asked for. */
  @Nullable Allocations allocations() {
    if (allocations == null && jvm != null) {
      allocations = unwinding.vm().orElseThrow().newAllocations(memory);
    }
    return allocations;
  }

  List<NativeModule> modules() {
    refreshCode();
    return unwinding.modules();
  }

  /** Any thread may ask. */
  @Nullable SuspendHook hook() {
    return hook;
  }

  /** Why the last attempt to open a JVM that is loaded failed. */
  Optional<SetupException> refusal() {
    return Optional.ofNullable(refusal);
  }

  /** What the process runs; empty if it had gone by then. */
  String program() {
    // There is no command line in the middle of an exec either.
    if (program.isEmpty() && !isReaped() && !files.commandLine().isEmpty()) {
      program = Programs.nameOf(files.pid());
    }
    return program;
  }

  /** Whether the process has been reaped, so that its ids may be another's. */
  boolean isReaped() {
    boolean reaped = pidWatch.isReaped();
    if (reaped) {
      memory.disconnect();
    }
    return reaped;
  }

  /** The process has mapped code since the mappings were read. */
  void codeChanged() {
    codeChanged = true;
  }

  void codeMapped(Mapping code) {
    codeChanged |= unwinding.codeMapped(code);
  }

  void useFrames(FrameTable fresh) {
    unwinding.useFrames(fresh);
  }

  /** The process has run since the last walk. */
  void advanced() {
    advanced = true;
  }

  /** Does nothing else until a JVM that is being loaded has been opened, or seems unsupported. */
  void awaitJvm() {
    while (lookForJvm()) {
      LockSupport.parkNanos(JVM_POLL_NANOS);
      // The loader may have been midway through mapping it.
      codeChanged = refusal != null;
    }
  }

  void warmUp() {
    unwinding.warmUp();
    if (jvm != null) {
      Arrays.stream(files.threads())
          .limit(REHEARSED_THREADS)
          .map(files::innerThreadId)
          .forEach(jvm.threads()::nameOf);
    }
  }

  /** Keeps up with the JVM, and returns whether samples should be walked without delay. */
  boolean poll() {
    if (jvmAttempts != null && !isOld && jvmAttempts.age(System.nanoTime()) > KEPT_NANOS) {
      isOld = true;
      memory.stopKeeping();
    }
    if (jvm == null) {
      return lookForJvm();
    }
    if (isReaped()) {
      return false;
    }
    jvm.reuse().poll();
    jvm.reuse().noteCode();
    // Many a launched JVM exits this soon, and takes along what was not yet read.
    boolean isYoung =
        precisionPolicy == Precision.Policy.SWITCH_ON
            && jvmAttempts != null
            && jvmAttempts.age(System.nanoTime()) < JVM_START_NANOS;
    return isYoung || jvm.reuse().unloadsOften();
  }

  /** Opens the JVM if one has come up. Returns whether one is about to, and worth waiting for. */
  private boolean lookForJvm() {
    if (isReaped() || jvm != null) {
      return false;
    }
    refreshCode();
    long now = System.nanoTime();
    if (jvmAttempts == null) {
      return false;
    }
    boolean young = jvmAttempts.age(now) < JVM_START_NANOS;
    if (young || jvmAttempts.isDue(now)) {
      openJvm();
    }
    return jvm == null && young;
  }

  /** The result is valid until the next walk. */
  WalkedStack walk(StackSnapshot snapshot) {
    if (advanced) {
      advanced = false;
      lookForJvm();
      unwinding.targetAdvanced();
      if (jvm != null) {
        jvm.threads().targetAdvanced();
      }
    }
    refreshCode();
    WalkedStack walked = unwinding.walk(snapshot);
    if (mayHaveMetNewCode(walked) && snapshot.timeNanos() - recheckedNanos > RECHECK_NANOS) {
      recheckedNanos = snapshot.timeNanos();
      codeChanged = true;
      refreshCode();
      lookForJvm();
      return unwinding.walk(snapshot);
    }
    return walked;
  }

  /** Whether the process was already gone at the previous call. */
  boolean wasGoneBefore() {
    boolean before = gone;
    gone = isReaped() || memory.access() == ProcessMemory.Access.GONE;
    return before;
  }

  /** Undoes the one change that may have been made to the process. */
  void release() {
    if (jvm != null) {
      jvm.precision().giveBack();
    }
    memory.stopKeeping();
    pidWatch.close();
  }

  private static boolean mayHaveMetNewCode(WalkedStack walked) {
    return walked.guessed()
        || walked.stopReason() == StopReason.UNKNOWN_CODE
        || walked.stopReason() == StopReason.NO_CALLER;
  }

  private void refreshCode() {
    if (codeChanged && !isReaped()) {
      codeChanged = false;
      unwinding.refreshCode();
      noticeJvmLibrary();
    }
  }

  private void noticeJvmLibrary() {
    if (jvmAttempts == null && unwinding.hasJvmLibrary()) {
      jvmAttempts = new Backoff(System.nanoTime());
      if (precisionPolicy == Precision.Policy.SWITCH_ON) {
        memory.keepPastExit();
      }
    }
  }

  private void openJvm() {
    try {
      unwinding.openJvm();
      unwinding.vm().ifPresent(this::adopt);
      refusal = null;
    } catch (SetupException unsupportedOrNotYetLoaded) {
      // A process that has exited, or become a program for another CPU, tells nothing here.
      if (memory.access() != ProcessMemory.Access.GONE
          && files.architecture().equals(architecture)) {
        refusal = unsupportedOrNotYetLoaded;
      }
    }
  }

  private void adopt(HotSpotVm vm) {
    Precision precision = new Precision(vm, files, pidWatch, precisionPolicy);
    vm.reuse().start();
    vm.reuse().noteCode();
    jvm = new Jvm(vm.description(), vm.newThreads(), vm.reuse(), precision);
    hook = vm.newSuspendHook(new ProcessMemory(files.pid())).orElse(null);
  }
}
