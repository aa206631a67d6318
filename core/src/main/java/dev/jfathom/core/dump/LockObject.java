package dev.jfathom.core.dump;

import org.jspecify.annotations.Nullable;

/**
 * An object that serves as a lock.
 *
 * @param address where it was when it was read; a collection can move it
 * @param type such as {@code java.lang.Object} or {@code java.lang.Class for Main}
 */
public record LockObject(long address, String type) {
  /** There is a lock, but its object could not be read. */
  public static final LockObject UNAVAILABLE = new LockObject(0, "");

  private static final String CLASS_FOR = "java.lang.Class for ";

  /** The Class object of the class with this name. */
  public static LockObject ofClass(long address, String className) {
    return new LockObject(address, CLASS_FOR + className);
  }

  /** The name of the class that a Class object represents; null for any other object. */
  public @Nullable String mirroredClass() {
    return type.startsWith(CLASS_FOR) ? type.substring(CLASS_FOR.length()) : null;
  }

  public boolean isAvailable() {
    return address != 0;
  }
}
