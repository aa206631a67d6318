package dev.jfathom.core.dump;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One thread of a dump.
 *
 * @param java null if the JVM does not know it
 * @param stack null unless the capture succeeded
 * @param lockWait null unless it waits for a lock
 * @param cpuTime since it started; null if unknown
 */
public record DumpedThread(
    OsThread os,
    Capture capture,
    @Nullable JavaThread java,
    @Nullable ThreadStack stack,
    @Nullable LockWait lockWait,
    @Nullable Duration cpuTime) {

  /** Null if it is no Java thread, or its name could not be read. */
  public @Nullable String javaName() {
    return java == null || java.object() == null ? null : java.object().name();
  }

  /** The best name that is known. */
  public String name() {
    String javaName = javaName();
    if (javaName != null) {
      return javaName;
    }
    return os.kernelName().isEmpty() ? "thread " + os.tid() : os.kernelName();
  }
}
