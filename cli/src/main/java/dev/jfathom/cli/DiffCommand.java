package dev.jfathom.cli;

import dev.jfathom.cli.flags.DiffFlags;
import dev.jfathom.cli.flags.InputFlags;
import dev.jfathom.cli.flags.ViewFlags;
import dev.jfathom.cli.output.Outputs;
import dev.jfathom.cli.output.Stderr;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.diff.Diff;
import dev.jfathom.core.diff.DiffOptions;
import dev.jfathom.core.diff.Side;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.DiffWriter;
import dev.jfathom.formats.OutputFile;
import dev.jfathom.formats.collapsed.CollapsedReader;
import dev.jfathom.formats.text.DiffWords;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code jfathom diff}. */
@Command(
    name = "jfathom diff",
    customSynopsis = "jfathom diff [OPTIONS] BEFORE AFTER",
    description = {
      "",
      "Compares two stored profiles (JFR or collapsed stacks). Lists the methods that"
          + " grew, shrank, appeared or vanished, and leaves out changes that are within noise.",
      "",
      "Here --total compares the files' totals, whatever their lengths, and --minwidth is also the"
          + " smallest change to list. --reverse and --source have no effect."
    },
    optionListHeading = "%nOptions:%n",
    footerHeading = "%nExamples:%n",
    footer = {
      "  jfathom diff old.jfr new.jfr                        the changes, ranked",
      "  jfathom diff old.jfr new.jfr -f diff.html           as a coloured flame graph",
      "  jfathom diff --from 10 --fail-above 5 a.jfr b.jfr   in CI, without the warm-up",
      "  jfathom diff --work 1200,1350 a.jfr b.jfr           per request, given the counts",
      "",
      "Exit status: 0, 1 for a failure, 2 for wrong usage, 3 if --fail-above is exceeded."
    },
    sortOptions = false,
    usageHelpWidth = 90,
    mixinStandardHelpOptions = true)
final class DiffCommand implements Callable<Integer> {
  static final int GREW_TOO_MUCH = 3;

  private static final String GIVE_TWO =
      "give two profiles to compare, as in: jfathom diff old.jfr new.jfr";

  @Parameters(hidden = true)
  private List<Path> inputs = new ArrayList<>();

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Write to a file: .html gives a flame graph, .txt text. Repeatable.")
  private List<String> files = new ArrayList<>();

  @Option(
      names = {"-o", "--format"},
      paramLabel = "FORMAT",
      description = "Overrides the extension: " + DiffWriter.NAMES + ".")
  private @Nullable String format;

  @Mixin private DiffFlags judging = new DiffFlags();
  @Mixin private InputFlags input = new InputFlags();
  @Mixin private ViewFlags view = new ViewFlags();

  @Override
  public Integer call() {
    ViewOptions options;
    List<DiffWriter> writers;
    DiffOptions how;
    OptionalDouble limit;
    List<String> places = files.isEmpty() ? List.of("-") : files;
    try {
      if (inputs.isEmpty() || inputs.size() > 2) {
        throw new SetupException(GIVE_TWO);
      }
      options = view.options();
      var _ = input.selection();
      writers = places.stream().map(place -> DiffWriter.of(place, format)).toList();
      how = judging.options();
      limit = judging.limit();
    } catch (SetupException e) {
      throw new WrongUsage(e);
    }
    try {
      Diff diff = compare(options, how);
      for (int index = 0; index < places.size(); index++) {
        write(diff, options, places.get(index), writers.get(index));
      }
      return limit.isEmpty() ? ExitCode.OK : verdict(diff, limit.getAsDouble());
    } catch (OutOfMemoryError e) {
      throw new SetupException(
          "the comparison does not fit in memory; pick a part with -e, --from and --to, or cut"
              + " the stacks with -j");
    }
  }

  private Diff compare(ViewOptions options, DiffOptions how) {
    Profile before = input.read(inputs.getFirst());
    if (inputs.size() == 1) {
      if (!CollapsedReader.hasTwoCounts(before)) {
        throw new WrongUsage(new SetupException(GIVE_TWO));
      }
      return Diff.of(before.only(before.series().getLast()), before, options, how);
    }
    Profile after = input.read(inputs.getLast());
    Diff diff = Diff.of(before, after, options, how);
    if (before.series().size() > 1 || after.series().size() > 1) {
      Side several = before.series().size() > 1 ? diff.before() : diff.after();
      Stderr.say("comparing " + several.profile().event().name() + "; -e picks another event");
    }
    return diff;
  }

  private static void write(Diff diff, ViewOptions options, String place, DiffWriter writer) {
    try (OutputFile file = OutputFile.open(Outputs.place(place))) {
      file.write(diff.after().profile(), options, (_, _, out) -> writer.write(diff, options, out));
    }
  }

  private int verdict(Diff diff, double limit) {
    if (diff.choice().isGuess()) {
      throw new SetupException("cannot check --fail-above. " + diff.choice().assumption());
    }
    List<Diff.Growth> grown = diff.grownBy(limit);
    List<Diff.Growth> proven = grown.stream().filter(one -> one.change().significant()).toList();
    if (!proven.isEmpty()) {
      // Name a method if one grew, which is more useful than saying that the total grew.
      Diff.Growth most =
          proven.stream()
              .filter(one -> !one.name().isEmpty())
              .findFirst()
              .orElse(proven.getFirst());
      Stderr.say(describe(diff, most) + ", which is above " + judging.limitOption());
      return GREW_TOO_MUCH;
    }
    if (!grown.isEmpty()) {
      Stderr.say(
          "%s, which is above %s but within noise; record for longer, or lower --noise"
              .formatted(describe(diff, grown.getFirst()), judging.limitOption()));
    }
    return ExitCode.OK;
  }

  private static String describe(Diff diff, Diff.Growth growth) {
    return "%s: %s in %s"
        .formatted(
            growth.name().isEmpty() ? "the whole profile" : growth.name(),
            DiffWords.growth(growth.change()),
            DiffWords.measure(diff));
  }
}
