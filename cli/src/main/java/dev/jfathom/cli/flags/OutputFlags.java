package dev.jfathom.cli.flags;

import dev.jfathom.cli.output.Outputs;
import dev.jfathom.cli.output.Stdout;
import dev.jfathom.core.SetupException;
import dev.jfathom.formats.OutputFormat;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a profile goes. */
public final class OutputFlags {
  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = {
        "Write to a file; %%p is the pid, %%t the time. Repeatable.",
        "The extension picks the format: .html (flame graph), .jfr,",
        ".collapsed, .pb.gz (pprof), .otlp, .speedscope.json;",
        "any other gives text."
      })
  private List<String> files = new ArrayList<>();

  @Option(
      names = {"-o", "--format"},
      paramLabel = "FORMAT",
      description = "Overrides the extension: " + OutputFormat.NAMES + ".")
  private @Nullable String format;

  /** The outputs that were asked for, or else the given stream. */
  public List<Outputs.Request> requests(String stream) {
    boolean isBinary = format != null && OutputFormat.isBinary(format);
    // The closing summary goes to stderr too, and would spoil the profile there.
    if (files.isEmpty() && isBinary && (stream.equals(Outputs.STDERR) || Stdout.isTerminal())) {
      throw new SetupException("-o " + format + " is binary; give a file with -f");
    }
    return (files.isEmpty() ? List.of(stream) : files).stream().map(this::request).toList();
  }

  private Outputs.Request request(String file) {
    return new Outputs.Request(
        Outputs.place(file),
        format == null ? OutputFormat.forFile(file) : OutputFormat.named(format));
  }
}
