package dev.jfathom;

import static java.util.Objects.requireNonNull;

import dev.jfathom.core.dump.OsThread;
import dev.jfathom.core.dump.StackFrame;
import dev.jfathom.core.dump.ThreadStack;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.process.inspect.CoreThreads;
import dev.jfathom.process.inspect.Inspector;
import dev.jfathom.process.inspect.LiveProcess;
import dev.jfathom.process.inspect.OwnProcess;
import dev.jfathom.process.inspect.ThreadCopy;
import dev.jfathom.process.inspect.ThreadSource;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A process, running or dead, whose stacks can be read. Nothing is loaded into it or written to it.
 *
 * <p>Opening one costs much more than a snapshot, and snapshots get cheaper as it caches what it
 * reads about the code, so keep it open. Thread-safe: calls run one at a time. Once it is closed,
 * they throw {@link IllegalStateException}.
 */
public final class Target implements AutoCloseable {
  /**
   * The most attempts at a snapshot of the calling thread. It is retried if a garbage collection or
   * a change of carrier thread happens while its stack is copied.
   */
  private static final int CALLER_ATTEMPTS = 100;

  /**
   * The most snapshots that are taken for one walk. A walk can fail because the JVM freed code
   * during it, and a new snapshot then normally succeeds.
   */
  private static final int WALK_ATTEMPTS = 4;

  private static final String OWN_CLASS = Target.class.getName().replace('.', '/');

  private final ReentrantLock lock = new ReentrantLock();
  private final ThreadSource source;
  private final Inspector inspector;
  private boolean closed;

  private Target(ThreadSource source) {
    this.source = source;
    try {
      inspector = new Inspector(source);
    } catch (RuntimeException failure) {
      source.close();
      throw failure;
    }
  }

  /**
   * Opens a running or stopped process. Any but the caller's own requires ptrace rights.
   *
   * @throws JfathomException if there is no such process, or it cannot be read
   */
  public static Target ofProcess(long pid) {
    return pid == ProcessHandle.current().pid()
        ? ofCurrentProcess()
        : open(() -> new LiveProcess(checked(pid)));
  }

  /**
   * Opens the caller's own process. That requires no special rights.
   *
   * @throws JfathomException if this JVM is not supported
   */
  public static Target ofCurrentProcess() {
    return open(OwnProcess::new);
  }

  /**
   * Opens a core file of this machine, from the kernel or gdb.
   *
   * @throws JfathomException if it is no core, or one that cannot be read
   */
  public static Target ofCore(Path core) {
    return ofCore(core, Path.of("/"));
  }

  /**
   * Opens a core file of another machine or a container.
   *
   * @param sysroot the folder that has the process's libraries and other files under their paths
   * @throws JfathomException if it is no core, or one that cannot be read
   */
  public static Target ofCore(Path core, Path sysroot) {
    return open(() -> new CoreThreads(requireNonNull(core), requireNonNull(sysroot)));
  }

  /** Returns the id that the process has or had. */
  public long pid() {
    return whileOpen(source::pid);
  }

  /** Returns words such as {@code HotSpot 21.0.10+7}, or {@code native} if no JVM was found. */
  public String runtime() {
    return whileOpen(inspector::runtime);
  }

  /**
   * Returns the threads at this moment, the JVM's own included; none once the process has exited.
   * No thread is disturbed. A virtual thread is not listed, but shows on its carrier's stack while
   * it is mounted.
   */
  public List<TargetThread> threads() {
    return whileOpen(() -> inspector.threads().stream().map(this::described).toList());
  }

  /**
   * Reads one thread's stack. A thread that waits is not woken. A running thread is suspended while
   * its stack is copied. In the caller's own process that is impossible, so the result is a {@link
   * Refusal}.
   *
   * @throws IllegalArgumentException if the thread is another target's
   */
  public Capture snapshot(TargetThread thread) {
    return whileOpen(() -> capture(own(thread), null));
  }

  /**
   * Reads one thread's stack from registers that the caller knows, such as those of a crash. The
   * frame that they describe must still be on the stack. Registers that fit no frame give a
   * snapshot that is not {@link Snapshot.Status#COMPLETE}.
   *
   * @throws IllegalArgumentException if the thread is another target's, or a register's name is
   *     unknown
   */
  public Capture snapshot(TargetThread thread, Registers start) {
    return whileOpen(() -> capture(own(thread), requireNonNull(start)));
  }

  /**
   * Reads the calling thread's stack, beginning with the caller of this method. A virtual thread's
   * frames are followed by its carrier's.
   *
   * @throws IllegalStateException if this target is not the current process
   */
  public Snapshot snapshotCurrentThread() {
    return whileOpen(this::captureCaller).orElseThrow();
  }

  /** Returns how the process in a core file died; empty if it did not crash. */
  public Optional<Crash> crash() {
    return whileOpen(() ->
        source
            .crash()
            .map(crash ->
                new Crash(
                    described(new OsThread(crash.tid(), crash.tid(), "")), crash.description())));
  }

  /**
   * Returns whole sentences about what is missing or not trusted, such as a truncated core or a
   * library with another build id. Snapshots can add to them, so call this last.
   */
  public List<String> warnings() {
    return whileOpen(() -> List.copyOf(source.warnings()));
  }

  /** Releases the target's resources. Its snapshots stay valid. A later call does nothing. */
  @Override
  public void close() {
    lock.lock();
    try {
      if (!closed) {
        closed = true;
        source.close();
      }
    } finally {
      lock.unlock();
    }
  }

  static int checked(long pid) {
    if (pid <= 0 || pid > Integer.MAX_VALUE) {
      throw new JfathomException("there is no process " + pid + ": check the pid");
    }
    return (int) pid;
  }

  private static Target open(Supplier<ThreadSource> source) {
    return JfathomException.from(() -> new Target(source.get()));
  }

  private <T> T whileOpen(Supplier<T> work) {
    lock.lock();
    try {
      if (closed) {
        throw new IllegalStateException("the target is closed");
      }
      return JfathomException.from(work);
    } finally {
      lock.unlock();
    }
  }

  private TargetThread described(OsThread thread) {
    return new TargetThread(this, thread, inspector.describe(thread));
  }

  private TargetThread own(TargetThread thread) {
    if (!thread.target.equals(this)) {
      throw new IllegalArgumentException(thread + " belongs to another target");
    }
    return thread;
  }

  private Capture captureCaller() {
    if (!(source instanceof OwnProcess process)) {
      throw new IllegalStateException(
          "only Target.ofCurrentProcess() can capture the current thread");
    }
    for (int attempt = 1; ; attempt++) {
      inspector.refresh();
      Capture capture = capture(described(process.currentThread()), null);
      if (capture instanceof Snapshot || attempt == CALLER_ATTEMPTS) {
        return capture;
      }
    }
  }

  private Capture capture(TargetThread thread, @Nullable Registers start) {
    for (int attempt = 1; ; attempt++) {
      Capture capture = captureOnce(thread, start);
      boolean failed =
          capture instanceof Snapshot taken && taken.status() != Snapshot.Status.COMPLETE;
      if (!failed || !source.isLive() || attempt == WALK_ATTEMPTS) {
        return capture;
      }
    }
  }

  private Capture captureOnce(TargetThread thread, @Nullable Registers start) {
    boolean isCaller =
        source instanceof OwnProcess process && process.currentThread().tid() == thread.id();
    long epoch = inspector.heapEpoch();
    ThreadCopy copy =
        inspector.copy(thread.os, start == null ? null : start.on(source.architecture()));
    if (!copy.capture().succeeded()) {
      return new Refusal(thread, copy.capture());
    }
    boolean usesHeap = source.isLive() && copy.snapshot().saved().size() > 0;
    if (usesHeap && (epoch < 0 || inspector.heapEpoch() != epoch)) {
      // A collection may have moved a virtual thread's frames while they were copied.
      return new Refusal(thread, dev.jfathom.core.dump.Capture.UNSAFE);
    }
    ThreadStack stack = inspector.walk(copy);
    if (stack.stopReason() == StopReason.UNSUPPORTED && stack.frames().isEmpty()) {
      return new Refusal(thread, dev.jfathom.core.dump.Capture.UNSUPPORTED_CODE);
    }
    TargetThread now = new TargetThread(this, thread.os, copy.java());
    return new Snapshot(now, stack, isCaller ? libraryDepth(stack.frames()) : 0);
  }

  /** The number of innermost frames that belong to this library, which the caller is not shown. */
  private static int libraryDepth(List<StackFrame> frames) {
    int depth = frames.size();
    while (depth > 0 && !frames.get(depth - 1).frame().routine().owner().equals(OWN_CLASS)) {
      depth--;
    }
    return depth;
  }
}
