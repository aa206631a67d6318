package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.FrameUnwinder;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import org.jspecify.annotations.Nullable;

/** How to unwind a frame at one particular pc. The contracts are those of {@link FrameUnwinder}. */
interface Site {
  @Nullable StopReason step(Cursor cursor);

  /** Is called only on a site that was made for a return address. */
  default boolean canBeCaller(Registers candidate, StackSnapshot snapshot) {
    return true;
  }
}
