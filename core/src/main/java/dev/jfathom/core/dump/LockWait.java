package dev.jfathom.core.dump;

import org.jspecify.annotations.Nullable;

/**
 * The lock that a thread waits for.
 *
 * @param owner null if it has none, or it cannot be told
 */
public record LockWait(Kind kind, LockObject lock, @Nullable Owner owner) {
  /** The ways to wait. */
  public enum Kind {
    /** To enter a monitor. */
    ENTER,
    /** In {@code Object.wait}, having let go of the monitor. */
    NOTIFICATION,
    /** To get the monitor back, after {@code Object.wait}. */
    REENTER,
    /** In {@code LockSupport.park}. */
    PARK,
    /**
     * For another thread to link or initialise a class. The lock is the class's Class object, and
     * its owner is that thread.
     */
    INITIALIZATION
  }

  /**
   * A thread that holds a lock.
   *
   * @param threadAddress see {@link JavaThread#address()}; 0 for a thread that has ended, and for a
   *     virtual thread that is not mounted
   * @param id of its {@code Thread} object; 0 if unknown
   * @param name null if unknown
   */
  public record Owner(long threadAddress, long id, @Nullable String name) {}
}
