package dev.jfathom.formats.text;

import static dev.jfathom.formats.text.Figures.count;
import static dev.jfathom.formats.text.Figures.number;
import static dev.jfathom.formats.text.Figures.percent;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import dev.jfathom.core.SafeText;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.view.Ranking;
import dev.jfathom.core.view.Ranking.Method;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;

/** Lays out the parts of one text report. Every share is of all the samples in the report. */
final class TextReport {
  private static final int SUMMARY_METHODS = 15;
  private static final int SUMMARY_METHODS_PER_THREAD = 5;
  private static final int SUMMARY_THREADS = 10;

  private final Profile profile;
  private final ViewOptions options;
  private final Writer out;
  private final View view;
  private final long samples;
  private final String rowFormat;

  TextReport(Profile profile, ViewOptions options, Writer out) {
    this.profile = profile;
    this.options = options;
    this.out = out;
    view = View.mergedByName(profile, options);
    samples = view.samples();
    int weightWidth = Math.max("samples".length(), weight(samples).length());
    rowFormat = "  %6s  %6s  %" + weightWidth + "s  %s\n";
  }

  void heading() throws IOException {
    Quality quality = Quality.of(profile);
    long leftOut = view.samplesLeftOut();
    String title = SafeText.of(options.titleFor(profile.info()) + ", " + profile.event().name());
    out.write(title + ": " + count(quality.samples(), "sample"));
    out.write(" of " + Figures.time(Duration.ofNanos(profile.event().interval())));
    if (quality.unsampled() > 0) {
      out.write(" and " + number(quality.unsampled()) + " unsampled");
    }
    out.write(leftOut > 0 ? ", " + number(leftOut) + " left out by -I or -X\n" : "\n");
  }

  void summary() throws IOException {
    List<Ranking> rankings = Ranking.of(view, options);
    int limit = options.threads() ? SUMMARY_METHODS_PER_THREAD : SUMMARY_METHODS;
    for (Ranking ranking : first(SUMMARY_THREADS, rankings)) {
      threadHeading(ranking);
      table("self", ranking.bySelf(), Method::self, limit);
      table("total", ranking.byTotal(), Method::total, limit);
    }
    if (rankings.size() > SUMMARY_THREADS) {
      String others = count(rankings.size() - SUMMARY_THREADS, "more thread");
      out.write("\n... and " + others + "; -o flat lists them all\n");
    }
  }

  void flat(int limit) throws IOException {
    for (Ranking ranking : Ranking.of(view, options)) {
      threadHeading(ranking);
      table("self", ranking.bySelf(), Method::self, limit);
    }
  }

  void traces(int limit) throws IOException {
    int[] byName = view.sampledStacks();
    int[] hottestFirst =
        IndirectSort.mergesort(
            byName, (one, other) -> Long.compare(view.samples(other), view.samples(one)));
    IntArrayList frames = new IntArrayList();
    for (int rank = 0; rank < Math.min(limit, hottestFirst.length); rank++) {
      out.write("\n--- " + amount(view.samples(hottestFirst[rank])) + "\n");
      view.readFrames(hottestFirst[rank], frames);
      for (int index = 0; index < frames.size(); index++) {
        out.write("  " + view.name(frames.get(index)) + "\n");
      }
    }
    if (hottestFirst.length > limit) {
      out.write("\n... and " + count(hottestFirst.length - limit, "more stack") + "\n");
    }
  }

  private void threadHeading(Ranking ranking) throws IOException {
    if (options.threads()) {
      out.write("\n=== " + ranking.thread() + " " + amount(ranking.samples()) + "\n");
    }
  }

  private void table(String order, List<Method> methods, ToLongFunction<Method> key, int limit)
      throws IOException {
    out.write("\nHottest methods by " + order + " time\n");
    out.write(rowFormat.formatted("self", "total", options.total() ? "ns" : "samples", "method"));
    for (Method method : first(limit, methods)) {
      out.write(
          rowFormat.formatted(
              percent(method.self(), samples),
              percent(method.total(), samples),
              weight(key.applyAsLong(method)),
              method.name()));
    }
    if (methods.size() > limit) {
      out.write(
          rowFormat.formatted("", "", "", "... and " + number(methods.size() - limit) + " more"));
    }
  }

  private String amount(long count) {
    String amount = options.total() ? weight(count) + " ns" : count(count, "sample");
    return amount + " (" + percent(count, samples) + ")";
  }

  private String weight(long count) {
    return number(options.total() ? count * profile.event().interval() : count);
  }

  private static <T> List<T> first(int limit, List<T> list) {
    return list.subList(0, Math.min(limit, list.size()));
  }
}
