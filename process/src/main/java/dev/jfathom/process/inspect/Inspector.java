package dev.jfathom.process.inspect;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.dump.Capture;
import dev.jfathom.core.dump.DumpedThread;
import dev.jfathom.core.dump.JavaThread;
import dev.jfathom.core.dump.LockWait;
import dev.jfathom.core.dump.OsThread;
import dev.jfathom.core.dump.Safepoint;
import dev.jfathom.core.dump.StackFrame;
import dev.jfathom.core.dump.ThreadStack;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.hotspot.HotSpotVm;
import dev.jfathom.hotspot.VmThreads;
import dev.jfathom.process.unwind.Unwinding;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Copies and walks the threads of one process, one at a time. Not thread-safe. */
public final class Inspector {
  private final ThreadSource source;
  private final Unwinding unwinding;
  private final StackSnapshot scratch;
  private final ThreadCopier copier;
  private final StackDescriber describer;
  private @Nullable VmThreads vm;
  private String runtime;

  /**
   * The caller closes the source.
   *
   * @throws SetupException if the process has a JVM that cannot be read
   */
  public Inspector(ThreadSource source) {
    this.source = source;
    FrameTable frames = new FrameTable();
    unwinding =
        new Unwinding(source.architecture(), source.memory(), source.images(), frames, true);
    scratch = new StackSnapshot(source.architecture());
    copier = new ThreadCopier(source.memory(), scratch);
    describer = new StackDescriber(unwinding, frames);
    runtime = unwinding.runtime();
    lookForJvm();
  }

  public ThreadSource source() {
    return source;
  }

  /** Such as {@code HotSpot 21.0.10+7}, or {@code native}; also once the process has exited. */
  public String runtime() {
    return runtime;
  }

  /** The threads at this moment. */
  public List<OsThread> threads() {
    List<OsThread> threads = source.threads();
    lookAgain();
    return threads;
  }

  /** Learns of a JVM, or of threads in it, that have started since the last look. */
  public void lookAgain() {
    if (vm == null) {
      unwinding.refreshCode();
      lookForJvm();
    } else {
      vm.listAgain();
    }
  }

  /** What the JVM says of a thread, which is not disturbed; null if it does not know it. */
  public @Nullable JavaThread describe(OsThread thread) {
    long javaThread = javaThread(thread);
    if (vm == null || javaThread == 0) {
      return null;
    }
    return vm.glanceAt(javaThread).describe();
  }

  public ThreadCopy copy(OsThread thread) {
    return copy(thread, null);
  }

  /**
   * With a seed, the copy has those registers in place of the thread's own, and starts at their sp.
   */
  public ThreadCopy copy(OsThread thread, @Nullable Registers seed) {
    long javaThread = javaThread(thread);
    unwinding.vm().ifPresent(opened -> opened.reuse().settle());
    copier.prepare(vm, javaThread);
    scratch.identify(source.pid(), thread.tid(), 0);
    Capture capture =
        source.capture(thread, scratch.registers(), seed == null ? copier : () -> copyFrom(seed));
    if (!capture.succeeded()) {
      StackSnapshot empty = new StackSnapshot(source.architecture());
      return new ThreadCopy(capture, empty, describe(thread));
    }
    JavaThread java = vm == null || javaThread == 0 ? null : vm.states().describe();
    return new ThreadCopy(capture, scratch.copy(), java);
  }

  /** The lock that the thread of the last copy waited for; null if there was none. */
  public @Nullable LockWait lockWaitOf(ThreadCopy last) {
    return vm == null || last.java() == null ? null : vm.states().lockWait(last.snapshot());
  }

  /** Down to the thread's very first frame, with no monitors. */
  public ThreadStack walk(ThreadCopy copy) {
    return describer.walk(copy.snapshot(), source.isLive(), 0);
  }

  /**
   * For a copy that has just been made: its references are true only within a {@link #heapEpoch}.
   */
  public ThreadStack walkWithMonitors(ThreadCopy copy) {
    JavaThread java = copy.java();
    return describer.walk(copy.snapshot(), source.isLive(), java == null ? 0 : java.address());
  }

  /** See {@link VmThreads#heapEpoch()}. */
  public long heapEpoch() {
    return vm == null ? 0 : vm.heapEpoch();
  }

  /** Whether the JVM is of a release that has them. */
  public boolean hasVirtualThreads() {
    return vm != null && vm.hasVirtualThreads();
  }

  /** Whether a thread kept the JVM from a safepoint when it was read, and still does. */
  public boolean delaysSafepoint(DumpedThread thread) {
    List<StackFrame> frames = thread.stack() == null ? List.of() : thread.stack().frames();
    return thread.java() != null
        && thread.java().delaysSafepoints()
        && frames.stream().noneMatch(frame -> HotSpotVm.isSafepointWait(frame.frame()))
        && Optional.ofNullable(describe(thread.os()))
            .filter(JavaThread::delaysSafepoints)
            .isPresent();
  }

  public Safepoint safepoint() {
    return vm == null ? Safepoint.UNKNOWN : vm.safepoint();
  }

  private void copyFrom(Registers seed) {
    scratch.registers().copyFrom(seed);
    copier.run();
  }

  private long javaThread(OsThread thread) {
    if (vm == null) {
      return 0;
    }
    if (source.isLive()) {
      return vm.find(thread.innerId());
    }
    // A core that gcore wrote from outside a container has other ids than its JVM knew.
    Registers registers = new Registers(source.architecture());
    source.capture(thread, registers, () -> {});
    return vm.find(thread.innerId(), registers.sp());
  }

  private void lookForJvm() {
    try {
      if (source.isLive() ? unwinding.openRunningJvm() : unwinding.openJvm()) {
        vm = unwinding.vm().orElseThrow().newVmThreads(source.memory());
        describer.useJvm(vm);
        runtime = unwinding.runtime();
      }
    } catch (SetupException failure) {
      source.jvmIsUnreadable(failure);
    }
  }
}
