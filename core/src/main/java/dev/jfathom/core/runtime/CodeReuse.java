package dev.jfathom.core.runtime;

/**
 * Notices when a running runtime frees code. A sample is walked some time after it was taken, and
 * must not be named after other code that has come to the same address since.
 */
public interface CodeReuse {
  CodeReuse NEVER = new CodeReuse() {};

  /** Starts watching. May be slow. A core file or a fixture is never watched. */
  default void start() {}

  /** Is called between batches of samples. Returns whether the next batch should come at once. */
  default boolean refresh() {
    return false;
  }

  /** Is called just before a single snapshot, so that nothing freed earlier puts it in doubt. */
  default void settle() {}
}
