package dev.jfathom.core.runtime;

import dev.jfathom.core.SetupException;

/** The outcome of looking for a runtime in a process. */
public sealed interface Detection {
  /** No runtime's library is loaded, as in a C program. */
  record Absent() implements Detection {}

  /** The runtime is loaded, but has not yet run or compiled any of the program's code. */
  record Starting() implements Detection {}

  /**
   * The runtime cannot be read. While its library is being loaded, a later attempt can succeed.
   *
   * @param reason names the cause and the cure
   */
  record Refused(SetupException reason) implements Detection {}

  /**
   * Like {@link Refused}, but the process is still read, with its native frames alone.
   *
   * @param reason names the runtime and the cause
   */
  record Unsupported(String reason) implements Detection {}

  /** The runtime is ready to be read. */
  record Attached(RuntimeInstance runtime) implements Detection {}
}
