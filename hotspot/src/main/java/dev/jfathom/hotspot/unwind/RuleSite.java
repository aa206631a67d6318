package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.StopReason;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A pc whose rules come from tracing. They are tried in order until one gives a caller. */
final class RuleSite implements Site {
  static final int[] NO_FRAMES = {};

  private final int[] frames;
  private final CallerRule[] rules;
  private final LongPredicate mayCall;

  RuleSite(int[] frames, List<CallerRule> rules) {
    this(frames, rules, pc -> true);
  }

  RuleSite(int[] frames, List<CallerRule> rules, LongPredicate mayCall) {
    this.mayCall = mayCall;
    this.frames = frames;
    this.rules = rules.toArray(CallerRule[]::new);
  }

  @Override
  public @Nullable StopReason step(Cursor cursor) {
    cursor.report(frames);
    return cursor.followFirstPlausible(rules, mayCall);
  }
}
