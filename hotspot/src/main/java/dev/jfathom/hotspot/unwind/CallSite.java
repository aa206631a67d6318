package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.StopReason;
import org.jspecify.annotations.Nullable;

/** A call at which the VM itself walks the stack, so the frame's rule needs no check. */
final class CallSite implements Site {
  private final int[] frames;
  private final CallerRule rule;

  CallSite(int[] frames, CallerRule rule) {
    this.frames = frames;
    this.rule = rule;
  }

  @Override
  public @Nullable StopReason step(Cursor cursor) {
    cursor.report(frames);
    return cursor.follow(rule);
  }

  int[] frames() {
    return frames;
  }

  CallerRule rule() {
    return rule;
  }
}
