package dev.jfathom.core.dump;

/**
 * An object that serves as a lock.
 *
 * @param address where it was when it was read; a collection can move it
 * @param type such as {@code java.lang.Object} or {@code java.lang.Class for Main}
 */
public record LockObject(long address, String type) {
  /** There is a lock, but its object could not be read. */
  public static final LockObject UNAVAILABLE = new LockObject(0, "");

  public boolean isAvailable() {
    return address != 0;
  }
}
