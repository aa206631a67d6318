package dev.jfathom.recorder.collect;

import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.runtime.ThreadNames;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A thread that has not been reported to have exited, and the readings of its name. */
final class LiveThread {
  /** Without perf, the kernel's name of a thread that has no other is read this often. */
  private static final long KERNEL_NAME_NANOS = 100_000_000;

  /**
   * A read of the name that takes longer than this, as when we were preempted, has no exact time
   * and is repeated.
   */
  private static final long SLOW_NANOS = 50_000;

  private static final int MAX_REPEATS = 3;

  final int tid;
  final NameHistory history = new NameHistory();

  /** The thread's process; null until the thread is first sampled. */
  @Nullable Target target;

  /** The thread's identity without its name. */
  ProfiledThread identity = ProfiledThread.ALL;

  /** Cached: the thread under the latest name that could be decided immediately. */
  @Nullable KeptThread named;

  /**
   * Shared by all its samples within {@link #kernelSpan}, as long as it has had no runtime name.
   */
  @Nullable KeptThread withKernelName;

  KernelNames.@Nullable Span kernelSpan;

  long readNanos = Long.MIN_VALUE;
  boolean isWatched;
  boolean wasGone;

  private @Nullable ThreadNames readerSource;
  private @Nullable Supplier<@Nullable String> nameReader;

  /**
   * Spaces out the attempts to read the runtime's name for the thread; null while that name can be
   * read. A garbage collector's thread never has one.
   */
  private @Nullable Backoff attempts;

  private long kernelReadNanos = Long.MIN_VALUE;

  LiveThread(int tid) {
    this.tid = tid;
  }

  /**
   * Reads and returns the name that the runtime has for the thread; null if there is none.
   *
   * @param isToldOfRenamings whether a source reports the kernel's names as events
   */
  @Nullable String read(Target process, boolean isToldOfRenamings) {
    readNanos = System.nanoTime();
    String name = readManagedName(process);
    if (name != null) {
      history.read(name, readNanos);
    } else if (!history.hasReadings()) {
      readKernelName(process, isToldOfRenamings);
    }
    return name;
  }

  KeptThread withName(String name) {
    if (named == null || !named.thread.name().equals(name)) {
      named = new KeptThread(identity.named(name));
    }
    return named;
  }

  private @Nullable String readManagedName(Target process) {
    OpenRuntime runtime = process.runtime();
    ThreadNames names = runtime == null ? null : runtime.names();
    history.isNamedByRuntime = names != null;
    if (names == null || (attempts != null && !attempts.isDue(readNanos))) {
      return null;
    }
    if (nameReader == null || !names.equals(readerSource)) {
      readerSource = names;
      nameReader = names.readerOf(process.files().innerThreadId(tid));
    }
    String name = nameReader.get();
    for (int i = 0;
        i < MAX_REPEATS && name != null && System.nanoTime() - readNanos > SLOW_NANOS;
        i++) {
      readNanos = System.nanoTime();
      name = nameReader.get();
    }
    if (name != null) {
      attempts = null;
    } else if (attempts == null) {
      attempts = new Backoff(readNanos);
    }
    return name;
  }

  private void readKernelName(Target process, boolean isToldOfRenamings) {
    KernelNames.Span latest = history.kernel.latest();
    boolean isDue =
        (latest.name == null || !isToldOfRenamings)
            && readNanos - KERNEL_NAME_NANOS > kernelReadNanos;
    if (!isDue || process.isReaped()) {
      return;
    }
    kernelReadNanos = readNanos;
    String name = process.files().comm(tid).orElse(null);
    if (latest.name == null) {
      latest.name = name;
      latest.readAt = readNanos;
    } else if (name != null && !name.equals(latest.name)) {
      history.renamedInKernel(name, readNanos);
    }
  }
}
