package dev.jfathom.cli.flags;

import dev.jfathom.cli.output.Outputs;
import dev.jfathom.cli.output.Stderr;
import dev.jfathom.cli.output.Stdout;
import dev.jfathom.core.SetupException;
import dev.jfathom.formats.OutputFormat;
import java.util.ArrayList;
import java.util.List;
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
      description = {
        "The format: " + OutputFormat.NAMES + ".",
        "With several -f, it applies to the files whose extension picks no format."
      })
  private List<String> formats = new ArrayList<>();

  /**
   * The outputs that were asked for, or else the given stream.
   *
   * @throws SetupException if it is not clear which output a format is for
   */
  public List<Outputs.Request> requests(String stream) {
    if (formats.isEmpty()) {
      return (files.isEmpty() ? List.of(stream) : files)
          .stream().map(OutputFlags::byExtension).toList();
    }
    formats.forEach(OutputFormat::named);
    if (files.size() > 1) {
      return forSeveralFiles();
    }
    String format = formats.getLast();
    if (!files.isEmpty()) {
      return List.of(forOnlyFile(files.getFirst(), format));
    }
    // The closing summary goes to stderr too, and would spoil the profile there.
    if (OutputFormat.isBinary(format) && (stream.equals(Outputs.STDERR) || Stdout.isTerminal())) {
      throw new SetupException("-o " + format + " is binary; give a file with -f");
    }
    return List.of(request(stream, format));
  }

  private static Outputs.Request forOnlyFile(String file, String format) {
    if (OutputFormat.contradicts(file, format)) {
      Stderr.say(
          "-o %s overrides the extension of %s; to get both formats, add -f - or another file"
              .formatted(format, file));
    }
    return request(file, format);
  }

  /**
   * Matches formats to several files, never overriding an extension. A single {@code -o} applies to
   * every file whose extension implies no format. Several are taken in order: either one for each
   * such file, or one for every file.
   */
  private List<Outputs.Request> forSeveralFiles() {
    long undecided = files.stream().filter(OutputFlags::needsFormat).count();
    boolean oneForEachFile = formats.size() == files.size() || undecided == 0;
    if (formats.size() > 1 && formats.size() != files.size() && formats.size() != undecided) {
      throw new SetupException(
          "it is not clear which -f each -o is for; give one -o for each -f, in the same order");
    }
    List<Outputs.Request> requests = new ArrayList<>();
    int taken = 0;
    for (String file : files) {
      if (!oneForEachFile && !needsFormat(file)) {
        requests.add(byExtension(file));
        continue;
      }
      String format = formats.get(Math.min(taken++, formats.size() - 1));
      if (OutputFormat.contradicts(file, format)) {
        throw new SetupException(
            "-o %s contradicts the extension of %s; give that format an output of its own, such as -f -"
                .formatted(format, file));
      }
      requests.add(request(file, format));
    }
    return requests;
  }

  private static boolean needsFormat(String file) {
    return OutputFormat.ofExtension(file).isEmpty();
  }

  private static Outputs.Request byExtension(String file) {
    return new Outputs.Request(Outputs.place(file), OutputFormat.forFile(file));
  }

  private static Outputs.Request request(String file, String format) {
    return new Outputs.Request(Outputs.place(file), OutputFormat.named(format));
  }
}
