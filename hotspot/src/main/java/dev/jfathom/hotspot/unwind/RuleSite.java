package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.StopReason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pc whose frames and rules follow from the code alone: compiled methods and stubs. */
final class RuleSite implements Site {
  static final int[] NO_FRAMES = {};

  private final int[] frames;
  private final CallerRule[] rules;
  private final boolean certain;

  private RuleSite(int[] frames, CallerRule[] rules, boolean certain) {
    this.frames = frames;
    this.rules = rules;
    this.certain = certain;
  }

  /** For a rule that the VM itself would use. */
  static RuleSite certain(int[] frames, CallerRule rule) {
    return new RuleSite(frames, new CallerRule[] {rule}, true);
  }

  /** For rules that are tried in order until one gives a plausible caller. */
  static RuleSite candidates(int[] frames, List<CallerRule> rules) {
    return new RuleSite(frames, rules.toArray(CallerRule[]::new), false);
  }

  @Override
  public @Nullable StopReason step(Cursor cursor) {
    for (int frame : frames) {
      cursor.report(frame);
    }
    return certain ? cursor.follow(rules[0]) : cursor.followFirstPlausible(rules);
  }
}
