package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;

/** A pc at which every walk ends. */
final class DeadEnd implements Site {
  /** For a return address that does not follow a call in the code that is now at that address. */
  static final DeadEnd NOT_A_CALLER = new DeadEnd(RuleSite.NO_FRAMES, StopReason.STALE_CODE);

  private final int[] frames;
  private final StopReason reason;

  DeadEnd(int[] frames, StopReason reason) {
    this.frames = frames;
    this.reason = reason;
  }

  @Override
  public StopReason step(Cursor cursor) {
    cursor.report(frames);
    return reason;
  }

  @Override
  public boolean canBeCaller(Registers candidate, StackSnapshot snapshot) {
    return reason != StopReason.STALE_CODE;
  }
}
