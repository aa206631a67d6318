package dev.jfathom.formats.text;

import static dev.jfathom.formats.text.Figures.count;
import static dev.jfathom.formats.text.Figures.number;
import static dev.jfathom.formats.text.Figures.percent;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import dev.jfathom.core.SafeText;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.profile.SamplingError;
import dev.jfathom.core.view.Ranking;
import dev.jfathom.core.view.Ranking.Amount;
import dev.jfathom.core.view.Ranking.Method;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import java.io.IOException;
import java.io.Writer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lays out the report of one event. Every share is of the weight that the filters leave. */
final class TextReport {
  private static final int SUMMARY_METHODS = 15;
  private static final int SUMMARY_METHODS_PER_THREAD = 5;
  private static final int SUMMARY_THREADS = 10;

  /** The width of the column of amounts, which must fit "59 min 59 s". */
  private static final int AMOUNT_WIDTH = 11;

  private final Profile profile;
  private final Event event;
  private final ViewOptions options;
  private final Writer out;
  private final View view;
  private final long weight;
  private final String countHeading;
  private final String rowFormat;
  private final @Nullable SamplingError error;

  /** The {@code [inlined code]} rows whose methods have been listed. Each is listed only once. */
  private final Set<String> explained = new HashSet<>();

  /**
   * Whether each sample count is followed by its weight, because shares are computed from weights.
   */
  private final boolean showsAmounts;

  TextReport(Profile profile, ViewOptions options, Writer out) {
    this.profile = profile;
    this.options = options;
    this.out = out;
    event = profile.event();
    view = View.mergedForTables(profile, options);
    weight = view.weight();
    showsAmounts = !options.total() && EventWords.hasUnequalWeights(event);
    countHeading = options.total() ? EventWords.unit(event) : "samples";
    String widest = number(options.total() ? weight : view.samples());
    int countWidth = Math.max("samples".length(), widest.length());
    String amountColumn = showsAmounts ? "  %4$" + AMOUNT_WIDTH + "s" : "";
    error = SamplingError.of(profile).orElse(null);
    String errorColumn = error == null ? "" : "  %6$7s";
    rowFormat = "  %6s  %6s" + errorColumn + "  %" + countWidth + "s" + amountColumn + "  %5$s\n";
  }

  void heading() throws IOException {
    Quality quality = Quality.of(profile);
    long leftOut = view.samplesLeftOut();
    out.write(EventWords.heading(options.titleFor(profile.info()), event));
    out.write(": " + count(quality.samples(), "sample"));
    out.write(EventWords.weightOfSamples(event, quality.weight()));
    if (quality.unsampled() > 0) {
      out.write(" and " + number(quality.unsampled()) + " unsampled");
    }
    out.write(leftOut > 0 ? ", " + number(leftOut) + " left out by -I or -X\n" : "\n");
  }

  /** That of the first managed frame. */
  private String runtimeName() {
    return IntStream.range(0, profile.frames().size())
        .mapToObj(profile.frames()::get)
        .filter(Frame::isManaged)
        .map(frame -> SafeText.of(frame.runtime().name()))
        .findFirst()
        .orElse(FrameRuntime.JAVA.name());
  }

  void summary() throws IOException {
    List<Ranking> rankings = Ranking.of(view, options);
    int limit = options.splits() ? SUMMARY_METHODS_PER_THREAD : SUMMARY_METHODS;
    for (Ranking ranking : first(SUMMARY_THREADS, rankings)) {
      selfTables(ranking, limit);
      // Nearly all waits end in the same few system calls, which tell nothing of the program.
      if (event.kind() == Event.Kind.WALL) {
        String title =
            runtimeName() + " methods by wall-clock time, with their native code and waits";
        table(title, "method", ranking.javaBySelf(), Method::self, limit);
      }
      table(methodsBy("total"), "method", ranking.byTotal(), Method::total, limit);
    }
    if (rankings.size() > SUMMARY_THREADS) {
      int left = rankings.size() - SUMMARY_THREADS;
      String others = options.threads() ? count(left, "more thread") : number(left) + " more";
      out.write("\n... and " + others + "; -o flat lists them all\n");
    }
  }

  void flat(int limit) throws IOException {
    for (Ranking ranking : Ranking.of(view, options)) {
      selfTables(ranking, limit);
    }
  }

  void traces(int limit) throws IOException {
    int[] byName = view.sampledStacks();
    int[] hottestFirst =
        IndirectSort.mergesort(
            byName, (one, other) -> Long.compare(view.weight(other), view.weight(one)));
    IntArrayList frames = new IntArrayList();
    for (int rank = 0; rank < Math.min(limit, hottestFirst.length); rank++) {
      int stack = hottestFirst[rank];
      out.write("\n--- " + describe(new Amount(view.samples(stack), view.weight(stack))) + "\n");
      view.stacks().readFrames(stack, frames);
      for (int index = 0; index < frames.size(); index++) {
        out.write("  " + view.name(frames.get(index)) + "\n");
      }
    }
    if (hottestFirst.length > limit) {
      out.write("\n... and " + count(hottestFirst.length - limit, "more stack") + "\n");
    }
  }

  private void selfTables(Ranking ranking, int limit) throws IOException {
    if (options.splits()) {
      out.write("\n=== " + ranking.thread() + " " + describe(ranking.amount()) + "\n");
    }
    table(
        "Classes by " + EventWords.measure(event), "class", ranking.classes(), Method::self, limit);
    table(methodsBy("self"), "method", ranking.bySelf(), Method::self, limit);
  }

  private String methodsBy(String order) {
    return "Hottest methods by " + order + " " + EventWords.measure(event);
  }

  private void table(
      String title, String noun, List<Method> methods, Function<Method, Amount> key, int limit)
      throws IOException {
    if (methods.isEmpty()) {
      return;
    }
    out.write("\n" + title + "\n");
    out.write(rowFormat.formatted("self", "total", countHeading, "amount", noun, "error"));
    for (Method method : first(limit, methods)) {
      Amount amount = key.apply(method);
      out.write(
          rowFormat.formatted(
              percent(method.self().weight(), weight),
              percent(method.total().weight(), weight),
              number(options.total() ? amount.weight() : amount.samples()),
              Figures.amount(amount.weight(), event.unit()),
              method.name(),
              margin(amount)));
      if (!method.inlined().isEmpty() && explained.add(method.name())) {
        String inlined = "  " + Figures.inlinedMethods(method.inlined());
        out.write(rowFormat.formatted("", "", "", "", inlined, ""));
      }
    }
    if (methods.size() > limit) {
      String more = "... and " + number(methods.size() - limit) + " more";
      out.write(rowFormat.formatted("", "", "", "", more, ""));
    }
  }

  private String describe(Amount amount) {
    String counted =
        options.total()
            ? number(amount.weight()) + " " + countHeading
            : count(amount.samples(), "sample");
    String standsFor = showsAmounts ? ", " + Figures.amount(amount.weight(), event.unit()) : "";
    String margin = error == null ? "" : " " + margin(amount);
    return counted + standsFor + " (" + percent(amount.weight(), weight) + margin + ")";
  }

  /** The margin of error of the amount's share, as in "+-2.5". */
  private String margin(Amount amount) {
    return error == null
        ? ""
        : "+-" + Figures.margin(error.ofShare((double) amount.weight(), (double) weight));
  }

  private static <T> List<T> first(int limit, List<T> list) {
    return list.subList(0, Math.min(limit, list.size()));
  }
}
