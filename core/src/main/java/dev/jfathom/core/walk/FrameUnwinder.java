package dev.jfathom.core.walk;

import dev.jfathom.core.arch.Registers;
import org.jspecify.annotations.Nullable;

/**
 * Knows the frames of one kind of code. An unwinder throws nothing for any content of stack or
 * memory, and allocates nothing for code that it has seen before.
 */
public interface FrameUnwinder {
  /** Whether the code at this address is this unwinder's. */
  boolean claims(long pc);

  /**
   * Reports the cursor's frame and fills in {@link Cursor#caller()}, at least its pc and sp.
   *
   * @return null if there is a caller, and otherwise why not
   */
  @Nullable StopReason step(Cursor cursor);

  /**
   * Whether a frame with these registers, whose pc this unwinder claims, can be waiting for a call
   * to return. It is used to check candidates, so the registers may hold arbitrary values.
   */
  boolean canBeCaller(Registers candidate, StackSnapshot snapshot);

  /** The target has run since the last walk: whatever is cached about it may be out of date. */
  default void targetAdvanced() {}

  /**
   * Checks that what the last walk took from caches is still valid in the target.
   *
   * @return false if something was not; it has been dropped, and the walk must be repeated
   */
  default boolean confirmCaches() {
    return true;
  }
}
