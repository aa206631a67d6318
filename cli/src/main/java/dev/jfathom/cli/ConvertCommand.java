package dev.jfathom.cli;

import dev.jfathom.cli.flags.InputFlags;
import dev.jfathom.cli.flags.OutputFlags;
import dev.jfathom.cli.flags.ViewFlags;
import dev.jfathom.cli.output.Outputs;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Selection;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.ProfileReader;
import dev.jfathom.formats.text.ClosingSummary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The command line of {@code jfathom convert}. */
@Command(
    name = "jfathom convert",
    customSynopsis = "jfathom convert [OPTIONS] INPUT [-f OUTPUT]",
    description = {
      "",
      "Turns a stored profile into another format. Reads the JFR files of jfathom, the JDK and"
          + " async-profiler, and collapsed stacks, also gzipped (- is stdin). Without -f or -o,"
          + " prints the hottest methods."
    },
    optionListHeading = "%nOptions:%n",
    footerHeading = "%nExamples:%n",
    footer = {
      "  jfathom convert app.jfr -f app.html                    as a flame graph",
      "  jfathom convert app.jfr --from 1m --to 90s             the hottest methods in that range",
      "  jfathom convert app.jfr -e alloc --total -o collapsed  allocated bytes on stdout",
      "",
      "Exit status: 0, 1 for a failure, 2 for wrong usage."
    },
    sortOptions = false,
    usageHelpWidth = 90,
    mixinStandardHelpOptions = true)
final class ConvertCommand implements Callable<Integer> {
  private static final String STDIN = "/dev/stdin";

  @Mixin private InputFlags input = new InputFlags();
  @Mixin private OutputFlags output = new OutputFlags();
  @Mixin private ViewFlags view = new ViewFlags();

  @Parameters(hidden = true)
  private List<Path> inputs = new ArrayList<>();

  @Override
  public Integer call() {
    Path file;
    Selection selection;
    ViewOptions options;
    List<Outputs.Request> requests;
    try {
      file = file();
      selection = input.selection();
      options = view.options();
      requests = output.requests(Outputs.STDOUT);
    } catch (SetupException e) {
      throw new WrongUsage(e);
    }
    // Read before opening the outputs, since the input may be an output's partial file. Warnings
    // are ignored here because the closing summary prints them.
    Profile profile = ProfileReader.read(file, selection, _ -> {});
    try (Outputs outputs = Outputs.open(requests, options)) {
      outputs.append(profile);
      outputs.finishWithSummary(() -> ClosingSummary.render(profile));
      return outputs.anyFailed() ? ExitCode.SOFTWARE : ExitCode.OK;
    }
  }

  private Path file() {
    if (inputs.isEmpty()) {
      throw new SetupException("nothing to convert; give a JFR file or collapsed stacks");
    }
    if (inputs.size() > 1) {
      throw new SetupException(
          "'%s' is one input too many; put -f before the name of an output, or join several inputs with cat"
              .formatted(inputs.getLast()));
    }
    return inputs.getFirst().toString().equals("-") ? Path.of(STDIN) : inputs.getFirst();
  }
}
