package dev.jfathom.core.profile;

/** What a thread was doing when it was sampled. */
public enum ThreadState {
  /** On a CPU, or ready for one. */
  RUNNING,
  /** Waiting to enter a monitor. */
  BLOCKED,
  /** In {@code LockSupport.park}, as when it waits for a {@code java.util.concurrent} lock. */
  PARKED,
  /** In any other wait. */
  SLEEPING
}
