package dev.jfathom.formats.text;

import static dev.jfathom.formats.text.Figures.count;
import static dev.jfathom.formats.text.Figures.number;
import static dev.jfathom.formats.text.Figures.percent;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.diff.Change;
import dev.jfathom.core.diff.Diff;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.view.ViewOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Function;

/** Ranks the methods whose shares changed by more than sampling noise explains. */
public final class DiffReport {
  /** How many of each list fit a terminal. */
  public static final int SUMMARY_METHODS = 20;

  private static final String ROW = "  %7s  %6s  %6s  %-8s  %s\n";

  /** Eleven days of one core at 10 ms. More is likelier to be nanoseconds or bytes. */
  private static final long PLAUSIBLE_SAMPLES = 100_000_000;

  private final Diff diff;
  private final ViewOptions options;
  private final StringBuilder text = new StringBuilder();

  private DiffReport(Diff diff, ViewOptions options) {
    this.diff = diff;
    this.options = options;
  }

  /** Writes at most {@code limit} methods by self share, and as many by total share. */
  public static void write(Diff diff, ViewOptions options, int limit, OutputStream out)
      throws IOException {
    DiffReport report = new DiffReport(diff, options);
    report.heading();
    boolean anySelf = report.table("self", Diff.Method::self, limit);
    boolean anyTotal = report.table("total", Diff.Method::total, limit);
    report.footing(anySelf || anyTotal);
    out.write(report.text.toString().getBytes(UTF_8));
    out.flush();
  }

  private void heading() {
    if (!options.title().isEmpty()) {
      text.append(SafeText.of(options.title())).append('\n');
    }
    side("Before", diff.before());
    side("After", diff.after());
  }

  private void side(String label, Diff.Side side) {
    RecordingInfo info = side.profile().info();
    Event event = side.profile().event();
    text.append(
        "%-6s  %s: %s%s%s\n"
            .formatted(
                label,
                EventWords.heading(info.program(), event),
                count(side.samples(), "sample"),
                EventWords.weightOfSamples(event, side.weight()),
                info.isTimed() ? " in " + Figures.time(info.duration()) : ""));
  }

  /** Returns whether there was anything to list. */
  private boolean table(String order, Function<Diff.Method, Change> measure, int limit) {
    List<Diff.Method> changed =
        diff.changed(measure).stream()
            .filter(method -> 100 * Math.abs(measure.apply(method).growth()) >= options.minWidth())
            .toList();
    if (changed.isEmpty()) {
      return false;
    }
    text.append("\nChanges in ").append(order).append(" share, in percentage points\n");
    text.append(ROW.formatted("change", "before", "after", "", "method"));
    for (Diff.Method method : changed.subList(0, Math.min(limit, changed.size()))) {
      Change change = measure.apply(method);
      text.append(
          ROW.formatted(
              Figures.points(change.growth()),
              percent(change.before()),
              percent(change.after()),
              verb(method, change),
              method.name()));
    }
    if (changed.size() > limit) {
      String more = "... and " + number(changed.size() - limit) + " more; -o flat lists them all";
      text.append(ROW.formatted("", "", "", "", more));
    }
    return true;
  }

  /** A method that lost its self share but still calls others has not vanished. */
  private static String verb(Diff.Method method, Change change) {
    if (method.total().appeared()) {
      return "appeared";
    }
    if (method.total().vanished()) {
      return "vanished";
    }
    return change.growth() > 0 ? "grew" : "shrank";
  }

  private void footing(boolean anyChange) {
    text.append(
        anyChange ? "\nChanges within sampling noise" : "\nNo change beyond sampling noise");
    if (options.minWidth() > 0) {
      text.append(anyChange ? " or below --minwidth" : " and --minwidth");
    }
    text.append(anyChange ? " are left out.\n" : ".\n");
    text.append("Noise is about ")
        .append(Figures.points(diff.resolution()).substring(1))
        .append(" points for a method with half of the profile, and less for smaller ones.\n");
    if (mayBeWeights(diff.before()) || mayBeWeights(diff.after())) {
      text.append(
          "The counts were taken for samples. If they were written with --total, the noise is far"
              + " greater than that.\n");
    }
  }

  private static boolean mayBeWeights(Diff.Side side) {
    return side.profile().event().equals(Event.UNKNOWN) && side.samples() > PLAUSIBLE_SAMPLES;
  }
}
