package dev.jfathom.recorder.suspend;

import dev.jfathom.core.SafeText;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;

/** A process whose threads may be suspended. */
final class WatchedProcess {
  private static final String OUR_THREADS = "jfathom-";

  final ProcessFiles files;

  /** The process's memory. Only the sampler's thread may use it. */
  final ProcessMemory memory;

  /** CPU time that polled threads have used; for the sampler's thread alone. */
  long explainedNanos;

  /** The part of {@link #explainedNanos} that was spent in the kernel. */
  long explainedSystemNanos;

  private final boolean reapedByJdk;

  /**
   * If the process is our child and was not launched by us, it is taken to be a {@link Process}.
   */
  WatchedProcess(int pid, boolean launched) {
    files = new ProcessFiles(pid);
    memory = new ProcessMemory(pid);
    // The first read loads and links code, which a suspended thread should not wait for.
    memory.read(0, new byte[1], 0, 1);
    reapedByJdk = !launched && files.isOurChild();
  }

  int pid() {
    return files.pid();
  }

  /** Whether the JDK's reaper would take a stop of this thread for the exit of the process. */
  boolean mustSpare(int tid) {
    return reapedByJdk && tid == pid();
  }

  /** Why a thread cannot be suspended, as far as can be told without trying. */
  Optional<String> obstacle(int tid) {
    return mustSpare(tid)
        ? Optional.of("the first thread of a java.lang.Process cannot be suspended by its parent")
        : otherTracer(tid);
  }

  /**
   * Describes a lasting tracer, such as a debugger. Another jfathom is ignored, since it traces
   * only one thread for a moment.
   */
  Optional<String> otherTracer(int tid) {
    int tracer = files.tracer(tid);
    if (tracer == 0) {
      return Optional.empty();
    }
    String name = SafeText.of(new ProcessFiles(tracer).comm(tracer).orElse("a process"));
    OptionalInt sibling = Arrays.stream(files.threads()).filter(id -> id != tid).findFirst();
    if (name.startsWith(OUR_THREADS)
        || (sibling.isPresent() && files.tracer(sibling.getAsInt()) != tracer)) {
      return Optional.empty();
    }
    return Optional.of(
        "process %d is already being traced by %s (pid %d)".formatted(pid(), name, tracer));
  }
}
