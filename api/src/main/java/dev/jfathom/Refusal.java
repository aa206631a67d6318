package dev.jfathom;

/**
 * Why there is no snapshot of a thread. A stack that cannot be read safely is refused, not guessed.
 */
public final class Refusal implements Capture {
  /** Tells whether another attempt can help. */
  public enum Reason {
    /**
     * The thread is running and cannot be suspended: it is in the caller's own process, ptrace is
     * not allowed, or a debugger is tracing it. Or it is running Java code on 32-bit ARM. It can be
     * read while it is waiting.
     */
    UNSUPPORTED,
    /** The thread's stack may have changed while it was being read. Another attempt may work. */
    UNSAFE_NOW,
    /** The thread, or its process, has ended. */
    EXITED
  }

  private final TargetThread thread;
  private final Reason reason;
  private final String explanation;

  Refusal(TargetThread thread, dev.jfathom.core.dump.Capture failure) {
    this.thread = thread;
    reason =
        switch (failure) {
          case UNSUPPORTED, UNSUPPORTED_CODE -> Reason.UNSUPPORTED;
          case EXITED -> Reason.EXITED;
          default -> Reason.UNSAFE_NOW;
        };
    explanation = failure.description();
  }

  @Override
  public TargetThread thread() {
    return thread;
  }

  /** Returns why the thread was not read. */
  public Reason reason() {
    return reason;
  }

  @Override
  public Snapshot orElseThrow() {
    throw new JfathomException("no snapshot of " + this);
  }

  @Override
  public String toString() {
    return thread + ": " + explanation;
  }
}
