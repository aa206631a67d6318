package dev.jfathom.formats.text;

import static dev.jfathom.formats.text.Figures.count;
import static dev.jfathom.formats.text.Figures.number;
import static dev.jfathom.formats.text.Figures.percent;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.diff.Basis;
import dev.jfathom.core.diff.Change;
import dev.jfathom.core.diff.Diff;
import dev.jfathom.core.diff.Side;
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

/** Ranks the methods that changed by more than noise explains. */
public final class DiffReport {
  /**
   * How much of the lists to write.
   *
   * @param methods the most in each list
   * @param leastPercent the least change to list, in percent of the first profile
   */
  public record Extent(int methods, double leastPercent) {
    /** The extent of the default summary, which fits a terminal. */
    public static final Extent SUMMARY = new Extent(20, 1);
  }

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

  /** Writes a list by self amount and one by total amount. */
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
    if (!isByShare()) {
      text.append("All ").append(DiffWords.whole(diff)).append('\n');
    }
  }

  private void side(String label, Side side) {
    RecordingInfo info = side.profile().info();
    Event event = side.profile().event();
    text.append(
        "%-6s  %s: %s%s%s\n"
            .formatted(
                label,
                EventWords.heading(info.program(), event),
                count(side.samples(), "sample"),
                EventWords.weightOfSamples(event, side.weight()),
                info.isTimed()
                    ? " in " + Figures.time(info.recordedTime()) + recordings(info)
                    : ""));
  }

  private static String recordings(RecordingInfo info) {
    return info.recordings() > 1 ? " of " + count(info.recordings(), "recording") : "";
  }

  private boolean isByShare() {
    return diff.choice().basis() instanceof Basis.Share;
  }

  private void row(
      String change, String before, String after, String shares, String verb, String method) {
    String amounts = isByShare() ? "" : "%8s  %8s  ".formatted(before, after);
    text.append("  %8s  %s%16s  %-8s  %s\n".formatted(change, amounts, shares, verb, method));
  }

  private void table(String order, Function<Diff.Method, Change> measure) {
    List<Diff.Method> changed = new ArrayList<>();
    for (Diff.Method method : diff.changed(measure)) {
      if (100 * Math.abs(measure.apply(method).growth()) < leastPercent()) {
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
    text.append("\nChanges in %s %s\n".formatted(order, DiffWords.measure(diff)));
    row("change", "before", "after", "share", "", "method");
    for (Diff.Method method : changed.subList(0, Math.min(limit, changed.size()))) {
      Change change = measure.apply(method);
      row(
          DiffWords.growth(change),
          DiffWords.amount(diff, change.before() * diff.before().amount()),
          DiffWords.amount(diff, change.after() * diff.after().amount()),
          "%s -> %6s".formatted(percent(change.before()), percent(change.after())),
          verb(method, change),
          method.name());
    }
    if (changed.size() > limit) {
      String more = "... and " + number(changed.size() - limit) + " more; -o flat lists them all";
      row("", "", "", "", "", more);
    }
  }

  /**
   * The word for a change. A method that lost its self time but still calls others has not
   * "vanished".
   */
  private static String verb(Diff.Method method, Change change) {
    if (method.total().appeared()) {
      return "appeared";
    }
    if (method.total().vanished()) {
      return "vanished";
    }
    return change.growth() > 0 ? "grew" : "shrank";
  }

  private double leastPercent() {
    return options.minWidth() > 0 ? options.minWidth() : extent.leastPercent();
  }

  private void footing() {
    tooSmall.andNot(largeEnough);
    String least = BigDecimal.valueOf(leastPercent()).stripTrailingZeros().toPlainString() + "%";
    if (!largeEnough.isEmpty()) {
      text.append(
          "\n"
              + "Each change is a percentage of the total of Before. Changes within noise are left"
              + " out.\n");
    } else {
      String size = tooSmall.isEmpty() ? "" : " by " + least + " or more,";
      text.append("\nNo method changed").append(size).append(" beyond noise.\n");
    }
    if (!tooSmall.isEmpty()) {
      text.append(count(tooSmall.cardinality(), "method"))
          .append(" changed by less than ")
          .append(least)
          .append(options.minWidth() > 0 ? ".\n" : "; -o flat lists them.\n");
    }
    DiffWords.notes(diff).forEach(note -> text.append(note).append('\n'));
  }
}
