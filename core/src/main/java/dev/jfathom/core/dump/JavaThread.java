package dev.jfathom.core.dump;

import org.jspecify.annotations.Nullable;

/**
 * What the JVM says of one of its threads.
 *
 * @param address of the VM's own structure for it
 * @param object null if its {@code Thread} object could not be read
 * @param status null if it could not be read
 * @param delaysSafepoints whether it is in Java code or the VM, so that a safepoint must wait for
 *     it
 * @param mounted the virtual thread that it carries
 */
public record JavaThread(
    long address,
    @Nullable ThreadObject object,
    @Nullable Status status,
    boolean delaysSafepoints,
    @Nullable ThreadObject mounted) {

  /**
   * The fields of a {@code Thread}.
   *
   * @param name null if it could not be read
   */
  public record ThreadObject(long id, @Nullable String name, boolean daemon, int priority) {}

  /** A {@code Thread.State} with its cause. */
  public enum Status {
    NEW("NEW", ""),
    RUNNABLE("RUNNABLE", ""),
    SLEEPING("TIMED_WAITING", "sleeping"),
    IN_WAIT("WAITING", "on object monitor"),
    IN_TIMED_WAIT("TIMED_WAITING", "on object monitor"),
    PARKED("WAITING", "parking"),
    PARKED_TIMED("TIMED_WAITING", "parking"),
    /** In a wait of which the runtime tells no more, as .NET does of a sleep or a join. */
    WAITING("WAITING", ""),
    BLOCKED("BLOCKED", "on object monitor"),
    TERMINATED("TERMINATED", "");

    private final String state;
    private final String cause;

    Status(String state, String cause) {
      this.state = state;
      this.cause = cause;
    }

    /** The name of the {@code Thread.State}. */
    public String state() {
      return state;
    }

    /** In jstack's words; empty if the state says it all. */
    public String cause() {
      return cause;
    }
  }
}
