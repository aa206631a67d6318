package dev.jfathom.cli;

import dev.jfathom.cli.flags.InputFlags;
import dev.jfathom.cli.flags.ViewFlags;
import dev.jfathom.cli.output.Outputs;
import dev.jfathom.cli.output.Stderr;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.diff.Diff;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.DiffWriter;
import dev.jfathom.formats.OutputFile;
import dev.jfathom.formats.text.Figures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
      "Compares two stored profiles (JFR or collapsed stacks) by share. Lists the methods that"
          + " grew, shrank, appeared or vanished, and leaves out what sampling noise explains.",
      "",
      "Here --minwidth is also the least change to list, in percentage points. --total, --reverse"
          + " and --source have no effect."
    },
    optionListHeading = "%nOptions:%n",
    footerHeading = "%nExamples:%n",
    footer = {
      "  jfathom diff old.jfr new.jfr                        the changes, ranked",
      "  jfathom diff old.jfr new.jfr -f diff.html           as a coloured flame graph",
      "  jfathom diff --from 10 --fail-above 2 a.jfr b.jfr   in CI, without the warm-up",
      "",
      "Exit status: 0, 1 for a failure, 2 for wrong usage, 3 if --fail-above is exceeded."
    },
    sortOptions = false,
    usageHelpWidth = 90,
    mixinStandardHelpOptions = true)
final class DiffCommand implements Callable<Integer> {
  static final int GREW_TOO_MUCH = 3;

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

  @Option(
      names = "--fail-above",
      paramLabel = "PERCENT",
      description =
          "Exit with 3 if a method's self or total share grew by more than this many percentage"
              + " points, and by more than noise.")
  private @Nullable String failAbove;

  @Mixin private InputFlags input = new InputFlags();
  @Mixin private ViewFlags view = new ViewFlags();

  @Override
  public Integer call() {
    ViewOptions options;
    List<DiffWriter> writers;
    double allowedGrowth;
    List<String> places = files.isEmpty() ? List.of("-") : files;
    try {
      if (inputs.size() != 2) {
        throw new SetupException(
            "give two profiles to compare, as in: jfathom diff old.jfr new.jfr");
      }
      options = view.options();
      var _ = input.selection();
      writers = places.stream().map(place -> DiffWriter.of(place, format)).toList();
      allowedGrowth = allowedGrowth();
    } catch (SetupException e) {
      throw new WrongUsage(e);
    }
    Diff diff = compare(options);
    for (int index = 0; index < places.size(); index++) {
      write(diff, options, places.get(index), writers.get(index));
    }
    return failAbove == null ? ExitCode.OK : verdict(diff, allowedGrowth);
  }

  /** As a share. */
  private double allowedGrowth() {
    if (failAbove == null) {
      return 1;
    }
    if (!failAbove.matches("(\\d{1,2}(\\.\\d*)?|\\.\\d+)%?")) {
      throw new SetupException(
          "'%s' is no limit for --fail-above: give percentage points from 0 to below 100, as in 2.5"
              .formatted(failAbove));
    }
    return Double.parseDouble(failAbove.replace("%", "")) / 100;
  }

  private Diff compare(ViewOptions options) {
    Profile before = input.read(inputs.getFirst());
    Profile after = input.read(inputs.getLast());
    Diff diff = Diff.of(before, after, options);
    if (before.series().size() > 1 || after.series().size() > 1) {
      Diff.Side several = before.series().size() > 1 ? diff.before() : diff.after();
      Stderr.say("comparing " + several.profile().event().name() + "; -e picks another event");
    }
    return diff;
  }

  private static void write(Diff diff, ViewOptions options, String place, DiffWriter writer) {
    try (OutputFile file = OutputFile.open(Outputs.place(place))) {
      file.write(diff.after().profile(), options, (_, _, out) -> writer.write(diff, options, out));
    }
  }

  private int verdict(Diff diff, double allowedGrowth) {
    List<Diff.Method> grown = diff.grownBy(allowedGrowth);
    if (grown.isEmpty()) {
      if (diff.resolution() > allowedGrowth) {
        Stderr.say(
            "with so few samples, noise can hide a growth above --fail-above; record for longer");
      }
      return ExitCode.OK;
    }
    Diff.Method most = grown.getFirst();
    Stderr.say(
        "%s: %s points, which is above --fail-above %s%s"
            .formatted(
                most.name(),
                Figures.points(most.growth()),
                failAbove,
                grown.size() > 1 ? " (the most of " + grown.size() + " methods)" : ""));
    return GREW_TOO_MUCH;
  }
}
