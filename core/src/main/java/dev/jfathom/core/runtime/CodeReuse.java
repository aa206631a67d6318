package dev.jfathom.core.runtime;

/**
 * Notices when a running runtime frees code. A sample is walked some time after it was taken, and
 * must not be attributed to other code that has reused the address since.
 */
public interface CodeReuse {
  CodeReuse NEVER = new CodeReuse() {};

  /** Starts watching. May be slow. A core file or a fixture is never watched. */
  default void start() {}

  /** Is called between batches of samples. Returns true if the next batch should not be delayed. */
  default boolean refresh() {
    return false;
  }

  /**
   * Is called just before a single snapshot, so that code freed earlier does not mark it as stale.
   */
  default void settle() {}
}
