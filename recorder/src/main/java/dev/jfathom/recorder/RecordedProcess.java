package dev.jfathom.recorder;

import dev.jfathom.core.finding.Finding;
import java.util.Optional;

/** The life and the CPU clock of the process that is being recorded. */
interface RecordedProcess {
  int pid();

  /** The main class, jar or executable. */
  String program();

  /** Starts the span that is recorded, and returns its time by the monotonic clock. */
  long begin();

  /** Cheap enough to ask after each drain. */
  boolean hasExited();

  /** Since {@link #begin}, with that of the descendants that are still running. */
  CpuUse cpuUse(int[] descendants);

  /** Leaves the process running. */
  void close();

  /** Advice in case that no JVM turns up in the process. */
  default Optional<Finding> findingIfNoJvm() {
    return Optional.empty();
  }
}
