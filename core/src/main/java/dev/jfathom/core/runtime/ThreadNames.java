package dev.jfathom.core.runtime;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the names that a runtime has given its threads, while they run. */
public interface ThreadNames {
  /** Signals that the target has run, so threads may have started since the last call. */
  void targetAdvanced();

  /**
   * Returns a reader of one thread's present name, which gives null if there is none. It is called
   * for each sample, so it should allocate nothing while the name is unchanged.
   *
   * @param threadId in the process's own pid namespace
   */
  Supplier<@Nullable String> readerOf(int threadId);
}
