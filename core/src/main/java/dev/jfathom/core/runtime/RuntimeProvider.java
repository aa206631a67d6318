package dev.jfathom.core.runtime;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.profile.Activity;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * Recognises one kind of runtime. A provider has no state, and is found by {@link ServiceLoader}.
 */
public interface RuntimeProvider {
  /** Whether a file with this name, such as {@code libjvm.so}, is the runtime's main library. */
  boolean isLibrary(String fileName);

  /**
   * Whether the runtime maps its generated code from a file with this name. A process that maps it,
   * but not the main library, has the runtime linked into its executable.
   */
  default boolean holdsGeneratedCode(String fileName) {
    return false;
  }

  /**
   * Tries to open the runtime in a process that has loaded its library. It only reads, and returns
   * at once if the runtime is not ready.
   */
  Detection detect(AddressSpace process);

  /** How the runtime's programs are started, if that is by a launcher such as {@code java}. */
  default Optional<Launcher> launcher() {
    return Optional.empty();
  }

  /** The functions on which breakpoints see the runtime's allocations. */
  default Optional<AllocationFunctions> allocationFunctions() {
    return Optional.empty();
  }

  /** Whether the runtime keeps writing to this mapped file, so that it never matches a core. */
  default boolean changesWhileRunning(String mappedPath) {
    return false;
  }

  /**
   * Tells the runtime's own work, such as garbage collection, from the program's.
   *
   * @param stack innermost frame first; it may come from a stored profile of any runtime
   */
  default Activity activityOf(String thread, List<Frame> stack) {
    return Activity.APPLICATION;
  }
}
