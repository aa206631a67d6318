package dev.jfathom.cli.top;

import dev.jfathom.cli.top.terminal.Line;
import dev.jfathom.cli.top.terminal.Style;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.formats.text.Figures;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The pieces that tables share. */
final class Cells {
  static final int SHARE_WIDTH = 7;
  static final int BAR_WIDTH = 10;

  /**
   * Matches a package, as in {@code java/util/} or {@code java.util.}, before a class and its
   * method.
   */
  private static final Pattern PACKAGE = Pattern.compile("(?:[a-z]\\w*+[/.])++(?=[^.]+\\.)");

  private Cells() {}

  static Line share(long part, long whole) {
    return part == 0 || whole == 0
        ? Line.of("-", Style.FAINT)
        : Line.of(Figures.percent(part, whole));
  }

  static Line amount(long weight, Event event) {
    return weight == 0
        ? Line.of("-", Style.FAINT)
        : Line.of(
            event.unit() == Event.Unit.EVENTS
                ? Long.toString(weight)
                : Figures.amount(weight, event.unit()));
  }

  /** A bar that is solid up to {@code part}, and dotted from there up to {@code total}. */
  static Line bar(long part, long total, long whole) {
    int strong = ticks(part, whole, BAR_WIDTH);
    return Line.of("|".repeat(strong), Style.GOOD)
        .add(".".repeat(ticks(total, whole, BAR_WIDTH) - strong), Style.FAINT);
  }

  static int ticks(long part, long whole, int width) {
    return whole == 0 ? 0 : Math.clamp(Math.round((double) width * part / whole), 0, width);
  }

  /** A method's name. Its package is drawn faint, and is dropped if the name does not fit. */
  static Line name(String name, int room) {
    Matcher inPackage = PACKAGE.matcher(name);
    if (!inPackage.lookingAt()) {
      return Line.of(name);
    }
    Line simple = Line.of(name.substring(inPackage.end()));
    Line full = Line.of(inPackage.group(), Style.FAINT).add(simple);
    return full.width() <= room ? full : simple;
  }

  static Style styleOf(ThreadState state) {
    return switch (state) {
      case RUNNING -> Style.GOOD;
      case BLOCKED -> Style.BAD;
      case PARKED, SLEEPING -> Style.PLAIN;
    };
  }

  static String nameOf(ThreadState state) {
    return state.name().toLowerCase(Locale.ROOT);
  }
}
