package dev.jfathom.recorder.collect;

import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.hotspot.thread.ThreadName;
import org.jspecify.annotations.Nullable;

/** A thread that has not been reported to have exited, and the readings of its name. */
final class LiveThread {
  /** Without perf, the kernel's name of a thread that has no other is read this often. */
  private static final long KERNEL_NAME_NANOS = 100_000_000;

  /** A reading that took longer, as when we lost the CPU, has no exact time and is repeated. */
  private static final long SLOW_NANOS = 50_000;

  private static final int MAX_REPEATS = 3;

  final int tid;
  final NameHistory history = new NameHistory();

  /** Null until it is first sampled. */
  @Nullable Target target;

  /** Has all but the name. */
  ProfiledThread identity = ProfiledThread.ALL;

  /** The latest with a name that was known at once. */
  @Nullable KeptThread named;

  /** Shared by its samples in one span of the kernel's names, while it has had no Java name. */
  @Nullable KeptThread withKernelName;

  KernelNames.@Nullable Span kernelSpan;

  long readNanos = Long.MIN_VALUE;
  boolean isWatched;
  boolean wasGone;

  private final ThreadName javaName = new ThreadName();

  /** Null while the Java name can be read. A thread of the collector never has one. */
  private @Nullable Backoff attempts;

  /** Its id in its own pid namespace; 0 until its Java name is first read. */
  private int innerId;

  private long kernelReadNanos = Long.MIN_VALUE;

  LiveThread(int tid) {
    this.tid = tid;
  }

  /**
   * Reads the Java name now, and returns it; null if there is none to be had.
   *
   * @param isToldOfRenamings whether the kernel's names come as news
   */
  @Nullable String read(Target process, boolean isToldOfRenamings) {
    readNanos = System.nanoTime();
    String name = readJavaName(process);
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

  private @Nullable String readJavaName(Target process) {
    Target.Jvm jvm = process.jvm();
    history.isInJvm = jvm != null;
    if (jvm == null || (attempts != null && !attempts.isDue(readNanos))) {
      return null;
    }
    innerId = innerId == 0 ? process.files().innerThreadId(tid) : innerId;
    String name = jvm.threads().nameOf(innerId, javaName);
    for (int i = 0;
        i < MAX_REPEATS && name != null && System.nanoTime() - readNanos > SLOW_NANOS;
        i++) {
      readNanos = System.nanoTime();
      name = jvm.threads().nameOf(innerId, javaName);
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
