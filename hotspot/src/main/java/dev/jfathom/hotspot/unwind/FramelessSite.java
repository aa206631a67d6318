package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.StopReason;
import org.jspecify.annotations.Nullable;

/**
 * A pc in the interpreter from which some path seems to return without touching fp. A jump through
 * a register need not be a return, so if no caller is found that way, the frame is still there.
 */
record FramelessSite(RuleSite frameless, InterpretedSite inFrame) implements Site {
  @Override
  public @Nullable StopReason step(Cursor cursor) {
    return frameless.step(cursor) == null ? null : inFrame.step(cursor);
  }
}
