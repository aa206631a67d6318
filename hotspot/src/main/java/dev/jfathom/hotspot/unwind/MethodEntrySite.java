package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.hotspot.meta.JavaMethod;
import dev.jfathom.hotspot.meta.Methods;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pc at which the interpreter is about to build a method's frame, and fp is the caller's. */
final class MethodEntrySite implements Site {
  private final long methodExpression;
  private final CallerRule[] rules;
  private final Methods methods;
  private final FrameTable frames;

  MethodEntrySite(
      long methodExpression, List<CallerRule> rules, Methods methods, FrameTable frames) {
    this.methodExpression = methodExpression;
    this.rules = rules.toArray(CallerRule[]::new);
    this.methods = methods;
    this.frames = frames;
  }

  @Override
  public @Nullable StopReason step(Cursor cursor) {
    JavaMethod method = methods.at(cursor.evaluate(methodExpression));
    if (method == null) {
      return StopReason.STALE_CODE;
    }
    cursor.report(method.frameId(frames, FrameKind.INTERPRETED, 0));
    return cursor.followFirstPlausible(rules);
  }
}
