package dev.jfathom.coreclr.unwind;

import dev.jfathom.core.arch.CallerRule;
import org.jspecify.annotations.Nullable;

/**
 * How to name and unwind one pc.
 *
 * @param frame its number, or {@link #NO_FRAME}
 * @param rule null for a stub, which has no unwind codes
 * @param followsCall whether the pc is right after a call
 * @param trustedFrom an earlier sample may be of other code that was at this pc
 */
record Site(int frame, @Nullable CallerRule rule, boolean followsCall, long trustedFrom) {
  static final int NO_FRAME = -1;
}
