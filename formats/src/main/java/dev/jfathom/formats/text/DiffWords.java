package dev.jfathom.formats.text;

import dev.jfathom.core.diff.Basis;
import dev.jfathom.core.diff.Change;
import dev.jfathom.core.diff.Diff;
import dev.jfathom.core.profile.Event;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The words and figures of a comparison, for the text, the page and the verdict. */
public final class DiffWords {
  private static final MathContext THREE_DIGITS = new MathContext(3);
  private static final double WHOLE_FROM = 100;

  private DiffWords() {}

  /** As in "time per run" and "share". */
  public static String measure(Diff diff) {
    String amount = EventWords.measure(diff.event());
    return switch (diff.choice().basis()) {
      case Basis.Run _ -> amount + " per run";
      case Basis.Second _ -> amount + " per second";
      case Basis.Work _ -> amount + " per unit of work";
      case Basis.Total _ -> amount;
      case Basis.Share _ -> "share";
    };
  }

  /** As in "+12.5%", of the first profile's whole amount. */
  public static String growth(Change change) {
    return Figures.points(change.growth()) + "%";
  }

  /** As in "time per run: 548 ms -> 1.08 s, +97.3%, grew". */
  public static String whole(Diff diff) {
    Change whole = diff.whole();
    String verdict = whole.growth() > 0 ? "grew" : "shrank";
    return "%s: %s -> %s, %s, %s"
        .formatted(
            measure(diff),
            amount(diff, diff.before().amount()),
            amount(diff, diff.after().amount()),
            growth(whole),
            whole.significant() ? verdict : "within noise");
  }

  /** Whole sentences on what the comparison can show, and on what it had to assume. */
  public static List<String> notes(Diff diff) {
    List<String> notes = new ArrayList<>();
    notes.add(
        String.format(
            Locale.ROOT,
            "A method that takes half of the profile must grow by about %.0f%% to be listed. That"
                + " includes %.0f%% for the differences between identical runs (--noise).",
            100 * diff.resolution(),
            100 * diff.noise()));
    if (!diff.choice().assumption().isEmpty()) {
      notes.add(diff.choice().assumption());
    }
    if (diff.hasAmountsAsCounts()) {
      notes.add(
          "The counts were read as amounts, such as nanoseconds or bytes, and the smallest count in"
              + " each file was taken to be one sample.");
    }
    return notes;
  }

  static String amount(Diff diff, double amount) {
    Event.Unit unit = diff.event().unit();
    if (amount == 0) {
      return "0";
    }
    if (amount >= WHOLE_FROM) {
      long whole = Math.round(amount);
      return unit == Event.Unit.EVENTS ? Figures.number(whole) : Figures.amount(whole, unit);
    }
    return threeDigits(amount)
        + switch (unit) {
          case NANOSECONDS -> " ns";
          case BYTES -> " B";
          case EVENTS -> "";
        };
  }

  private static String threeDigits(double number) {
    return new BigDecimal(number, THREE_DIGITS).stripTrailingZeros().toPlainString();
  }
}
