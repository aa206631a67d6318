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
import dev.jfathom.core.runtime.Detection;
import dev.jfathom.core.runtime.RuntimeInstance;
import dev.jfathom.core.runtime.RuntimeThreads;
import dev.jfathom.core.walk.StackSnapshot;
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
  private @Nullable RuntimeThreads known;
  private String runtime;

  /**
   * The caller closes the source.
   *
   * @throws SetupException if the process has a runtime that cannot be read
   */
  public Inspector(ThreadSource source) {
    this.source = source;
    FrameTable frames = new FrameTable();
    unwinding =
        new Unwinding(source.architecture(), source.memory(), source.images(), frames, true);
    scratch = new StackSnapshot(source.architecture());
    copier = new ThreadCopier(scratch);
    describer = new StackDescriber(unwinding, frames);
    runtime = unwinding.description();
    detectRuntime();
  }

  public ThreadSource source() {
    return source;
  }

  /** Such as {@code HotSpot 21.0.10+7}, or {@code native}; also once the process has exited. */
  public String runtime() {
    return runtime;
  }

  /** Whole sentences on what cannot be read of the runtime, and what to do about it. */
  public List<String> caveats() {
    return switch (unwinding.detect()) {
      case Detection.Attached(RuntimeInstance opened) -> opened.caveats();
      case Detection.Unsupported(String reason) ->
          List.of("Managed frames are missing: " + reason + ".");
      default -> List.of();
    };
  }

  /** The threads at this moment. */
  public List<OsThread> threads() {
    List<OsThread> threads = source.threads();
    refresh();
    return threads;
  }

  /** Detects a runtime, or threads in it, that have started since the last call. */
  public void refresh() {
    if (known == null) {
      unwinding.refreshCode();
      detectRuntime();
    } else {
      known.listAgain();
    }
  }

  /** What the runtime knows of a thread, read without suspending it; null for an unknown thread. */
  public @Nullable JavaThread describe(OsThread thread) {
    long managedThread = managedThread(thread);
    if (known == null || managedThread == 0) {
      return null;
    }
    known.observe(managedThread);
    return known.describe();
  }

  public ThreadCopy copy(OsThread thread) {
    return copy(thread, null);
  }

  /** Copies a thread. A seed replaces the thread's own registers, and the copy starts at its sp. */
  public ThreadCopy copy(OsThread thread, @Nullable Registers seed) {
    long managedThread = managedThread(thread);
    unwinding.runtime().ifPresent(opened -> opened.codeReuse().settle());
    copier.prepare(source.memory(), known, managedThread);
    scratch.identify(source.pid(), thread.tid(), 0);
    Capture capture =
        source.capture(thread, scratch.registers(), seed == null ? copier : () -> copyFrom(seed));
    if (!capture.succeeded()) {
      StackSnapshot empty = new StackSnapshot(source.architecture());
      return new ThreadCopy(capture, empty, describe(thread));
    }
    JavaThread java = known == null || managedThread == 0 ? null : known.describe();
    return new ThreadCopy(capture, scratch.copy(), java);
  }

  /** The lock that the thread of the last copy waited for; null if there was none. */
  public @Nullable LockWait lockWaitOf(ThreadCopy last) {
    return known == null || last.java() == null ? null : known.locks().lockWait(last.snapshot());
  }

  /** Walks a copy down to the thread's very first frame, without looking for monitors. */
  public ThreadStack walk(ThreadCopy copy) {
    return describer.walk(copy.snapshot(), source.isLive(), 0);
  }

  /**
   * Walks a copy and finds its monitors. The copy must be fresh, as references are valid only in
   * one {@link #heapEpoch}.
   */
  public ThreadStack walkWithMonitors(ThreadCopy copy) {
    JavaThread java = copy.java();
    return describer.walk(copy.snapshot(), source.isLive(), java == null ? 0 : java.address());
  }

  /**
   * References to objects stay valid while this number stays the same. See {@link
   * RuntimeThreads#heapEpoch()}.
   */
  public long heapEpoch() {
    return known == null ? 0 : known.heapEpoch();
  }

  /** Whether the runtime's release supports virtual threads. */
  public boolean hasVirtualThreads() {
    return known != null && known.hasVirtualThreads();
  }

  /** Whether a thread kept the runtime from a safepoint when it was read, and still does. */
  public boolean delaysSafepoint(DumpedThread thread) {
    List<StackFrame> frames = thread.stack() == null ? List.of() : thread.stack().frames();
    RuntimeThreads threads = known;
    return threads != null
        && thread.java() != null
        && thread.java().delaysSafepoints()
        && frames.stream().noneMatch(frame -> threads.isSafepointWait(frame.frame()))
        && Optional.ofNullable(describe(thread.os()))
            .filter(JavaThread::delaysSafepoints)
            .isPresent();
  }

  public Safepoint safepoint() {
    return known == null ? Safepoint.UNKNOWN : known.safepoint();
  }

  private void copyFrom(Registers seed) {
    scratch.registers().copyFrom(seed);
    copier.run();
  }

  private long managedThread(OsThread thread) {
    if (known == null) {
      return 0;
    }
    if (source.isLive()) {
      return known.find(thread.innerId());
    }
    // A core that gcore wrote from outside a container has other ids than its runtime knew.
    Registers registers = new Registers(source.architecture());
    source.capture(thread, registers, () -> {});
    return known.find(thread.innerId(), registers.sp());
  }

  private void detectRuntime() {
    try {
      if (source.isLive() ? unwinding.openRunningRuntime() : unwinding.openRuntime()) {
        known = unwinding.runtime().flatMap(RuntimeInstance::newThreads).orElse(null);
        describer.useThreads(known);
        runtime = unwinding.description();
      }
    } catch (SetupException failure) {
      source.runtimeIsUnreadable(failure);
    }
  }
}
