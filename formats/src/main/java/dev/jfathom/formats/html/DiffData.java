package dev.jfathom.formats.html;

import dev.jfathom.core.diff.Basis;
import dev.jfathom.core.diff.Change;
import dev.jfathom.core.diff.Diff;
import dev.jfathom.core.diff.Side;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.text.DiffWords;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Writes the data of the page that compares two profiles. In it, methods and frames correspond one
 * to one.
 */
final class DiffData {
  private final Diff diff;
  private final ViewOptions options;
  private final PageJson json;

  DiffData(Diff diff, ViewOptions options, PageJson json) {
    this.diff = diff;
    this.options = options;
    this.json = json;
  }

  void write() throws IOException {
    json.text("title", options.titleFor(diff.after().profile().info()));
    json.text("runtimeName", StackData.runtimeName(diff.frames()));
    json.fraction("minWidthPercent", options.minWidth());
    json.text("measure", DiffWords.measure(diff));
    json.text("sensitivity", String.join(" ", DiffWords.notes(diff)));
    if (!(diff.choice().basis() instanceof Basis.Share)) {
      json.object(
          "amounts",
          diff,
          _ -> {
            json.text("unit", diff.event().unit().name().toLowerCase(Locale.ROOT));
            json.text("summary", DiffWords.whole(diff));
            json.fraction("before", diff.before().amount());
            json.fraction("after", diff.after().amount());
          });
    }
    side("before", diff.before());
    side("after", diff.after());
    json.objects(
        "methods",
        IntStream.range(0, diff.frames().size()).boxed().toList(),
        frame -> PageMethod.of(diff.frames().get(frame), diff.name(frame), options).write(json));

    StackData stacks = new StackData(diff.frames(), diff.stacks(), options.splits());
    stacks.write(json, IntUnaryOperator.identity());
    changes("stackSelf", stacks.size(), place -> diff.self(stacks.stackAt(place)));
    changes("stackTotal", stacks.size(), place -> diff.total(stacks.stackAt(place)));

    List<Diff.Method> rows = diff.methods();
    json.intColumn("rowMethods", rows.size(), row -> rows.get(row).frame());
    changes("rowSelf", rows.size(), row -> rows.get(row).self());
    changes("rowTotal", rows.size(), row -> rows.get(row).total());
  }

  private void side(String name, Side side) throws IOException {
    Samples samples = side.profile().samples();
    long recorded = IntStream.range(0, samples.size()).mapToLong(samples::count).sum();
    RecordingData.write(json, name, side.profile(), recorded - side.samples());
  }

  private void changes(String name, int length, IntFunction<Change> changeAt) throws IOException {
    json.object(
        name,
        IntStream.range(0, length).mapToObj(changeAt).toList(),
        changes -> {
          json.doubleColumn("before", length, at -> changes.get(at).before());
          json.doubleColumn("after", length, at -> changes.get(at).after());
          json.intColumn("significant", length, at -> changes.get(at).significant() ? 1 : 0);
        });
  }
}
