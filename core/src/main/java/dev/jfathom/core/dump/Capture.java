package dev.jfathom.core.dump;

/** The outcome of an attempt to copy a thread's registers and stack. */
public enum Capture {
  /** It was waiting in the kernel and was not disturbed. Only its pc and sp are known. */
  WAITING("waiting"),
  /** It was running, and was suspended for the copy. */
  RUNNING("running"),
  /** It was already stopped, in a stopped process or a core file. */
  STOPPED("stopped"),
  EXITED("the thread has exited"),
  /** No consistent copy could be made. A later attempt might succeed. */
  UNSAFE("the thread never kept still for long enough"),
  /** It would have to be suspended, which is not possible here. */
  UNSUPPORTED("the thread is running, and ptrace is not allowed or is in use by a debugger"),
  /** It was copied, but its stack cannot be unwound. */
  UNSUPPORTED_CODE("the thread is running Java code, which is unsupported on this CPU");

  private final String description;

  Capture(String description) {
    this.description = description;
  }

  public boolean succeeded() {
    return this == WAITING || this == RUNNING || this == STOPPED;
  }

  /** A few words for users. */
  public String description() {
    return description;
  }
}
