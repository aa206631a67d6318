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
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/** Ranks the methods whose shares changed by more than sampling noise explains. */
public final class DiffReport {
  /**
   * How much of the lists to write.
   *
   * @param methods the most in each list
   * @param leastPoints the least change to list, in percentage points
   */
  public record Extent(int methods, double leastPoints) {
    /** Fits a terminal. Smaller changes are mostly start-up, which weighs more in a shorter run. */
    public static final Extent SUMMARY = new Extent(20, 1);
  }

  private static final String ROW = "  %7s  %6s  %6s  %-8s  %s\n";

  /** Eleven days of one core at 10 ms. More is likelier to be nanoseconds or bytes. */
  private static final long PLAUSIBLE_SAMPLES = 100_000_000;

  private final Diff diff;
  private final ViewOptions options;
  private final Extent extent;
  private final StringBuilder text = new StringBuilder();

  /** The frames of the methods that changed, but by too little to be listed. */
  private final BitSet tooSmall = new BitSet();

  private final BitSet largeEnough = new BitSet();

  private DiffReport(Diff diff, ViewOptions options, Extent extent) {
    this.diff = diff;
    this.options = options;
    this.extent = extent;
  }

  /** Writes a list by self share and one by total share. */
  public static void write(Diff diff, ViewOptions options, Extent extent, OutputStream out)
      throws IOException {
    DiffReport report = new DiffReport(diff, options, extent);
    report.heading();
    report.table("self", Diff.Method::self);
    report.table("total", Diff.Method::total);
    report.footing();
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

  private void table(String order, Function<Diff.Method, Change> measure) {
    List<Diff.Method> changed = new ArrayList<>();
    for (Diff.Method method : diff.changed(measure)) {
      if (100 * Math.abs(measure.apply(method).growth()) < leastPoints()) {
        tooSmall.set(method.frame());
      } else {
        largeEnough.set(method.frame());
        changed.add(method);
      }
    }
    if (changed.isEmpty()) {
      return;
    }
    int limit = extent.methods();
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

  private double leastPoints() {
    return options.minWidth() > 0 ? options.minWidth() : extent.leastPoints();
  }

  private void footing() {
    tooSmall.andNot(largeEnough);
    String least = BigDecimal.valueOf(leastPoints()).stripTrailingZeros().toPlainString();
    least += least.equals("1") ? " point" : " points";
    if (!largeEnough.isEmpty()) {
      text.append("\nChanges within sampling noise are left out.\n");
    } else {
      String size = tooSmall.isEmpty() ? "" : " of " + least + " or more";
      text.append("\nNo change").append(size).append(" beyond sampling noise.\n");
    }
    if (!tooSmall.isEmpty()) {
      text.append(count(tooSmall.cardinality(), "method"))
          .append(" changed by less than ")
          .append(least)
          .append(options.minWidth() > 0 ? ".\n" : "; -o flat lists them.\n");
    }
    text.append("Noise is about ")
        .append(Figures.points(diff.resolution()).substring(1))
        .append(" points for a method with half of the profile, and less for smaller ones.\n");
    if (!largeEnough.isEmpty() && differInLength()) {
      text.append(
          "If both include start-up, it weighs more in the shorter; --from leaves it out.\n");
    }
    if (mayBeWeights(diff.before()) || mayBeWeights(diff.after())) {
      text.append(
          "The counts were taken for samples. If they were written with --total, the noise is far"
              + " greater than that.\n");
    }
  }

  /** Whether one is known to be more than twice as long as the other. */
  private boolean differInLength() {
    long before = diff.before().profile().info().duration().toMillis();
    long after = diff.after().profile().info().duration().toMillis();
    long shorter = Math.min(before, after);
    return shorter > 0 && Math.max(before, after) > 2 * shorter;
  }

  private static boolean mayBeWeights(Diff.Side side) {
    return side.profile().event().equals(Event.UNKNOWN) && side.samples() > PLAUSIBLE_SAMPLES;
  }
}
