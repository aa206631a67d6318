package dev.jfathom;

/** The signal that ended the process in a core file. Immutable. */
public final class Crash {
  private final TargetThread thread;
  private final String description;

  Crash(TargetThread thread, String description) {
    this.thread = thread;
    this.description = description;
  }

  /** Returns the thread that took the signal. Its stack runs through any signal handler. */
  public TargetThread thread() {
    return thread;
  }

  /** Returns words for people, such as {@code SIGSEGV at address 0x10, then SIGABRT}. */
  public String description() {
    return description;
  }

  @Override
  public String toString() {
    return description + " in " + thread;
  }
}
