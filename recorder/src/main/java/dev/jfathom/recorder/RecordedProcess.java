package dev.jfathom.recorder;

import dev.jfathom.core.finding.Finding;
import java.util.Optional;

/** The life and the CPU clock of the process that is being recorded. */
interface RecordedProcess {
  int pid();

  /** The main class, jar or executable. */
  String program();

  /** Marks the start of the recorded time, and returns that moment by the monotonic clock. */
  long begin();

  /** Cheap enough to ask after each drain. */
  boolean hasExited();

  /** The CPU time since {@link #begin}, including that of descendants that are still running. */
  CpuUse cpuUse(int[] descendants);

  /** Leaves the process running. */
  void close();

  /** Advice to show if no JVM is found in the process. */
  default Optional<Finding> findingIfNoJvm() {
    return Optional.empty();
  }
}
