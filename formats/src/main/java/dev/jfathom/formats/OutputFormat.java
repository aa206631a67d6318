package dev.jfathom.formats;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.view.ProfileWriter;
import dev.jfathom.formats.collapsed.CollapsedWriter;
import dev.jfathom.formats.html.HtmlWriter;
import dev.jfathom.formats.jfr.write.JfrWriter;
import dev.jfathom.formats.proto.Otlp;
import dev.jfathom.formats.proto.Pprof;
import dev.jfathom.formats.speedscope.Speedscope;
import dev.jfathom.formats.text.TextWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Finds the writer that {@code -o} or a file's extension asks for. */
public final class OutputFormat {
  /** What {@link #named} accepts, for help texts. */
  public static final String NAMES =
      "summary, flat[=N], traces[=N], collapsed, flamegraph, jfr, pprof, otlp, speedscope";

  private static final Map<String, String> NAMES_BY_EXTENSION =
      Map.ofEntries(
          Map.entry(".html", "html"),
          Map.entry(".htm", "html"),
          Map.entry(".collapsed", "collapsed"),
          Map.entry(".folded", "collapsed"),
          Map.entry(".jfr", "jfr"),
          Map.entry(".pb.gz", "pprof"),
          Map.entry(".pprof", "pprof"),
          Map.entry(".otlp", "otlp"),
          Map.entry(".speedscope.json", "speedscope"));

  /** Extensions of formats that we do not write. Their readers would fail on our default text. */
  private static final List<String> FOREIGN_EXTENSIONS = List.of(".pb", ".json", ".svg", ".gz");

  private OutputFormat() {}

  /** Whether the format with this name would garble a terminal. */
  public static boolean isBinary(String name) {
    return List.of("jfr", "pprof", "otlp").contains(name);
  }

  /** The format when nothing else is asked for: the hottest methods as text. */
  public static ProfileWriter summary() {
    return new TextWriter(List.of(new TextWriter.Summary()));
  }

  /**
   * The writer for one of {@link #NAMES}. Those that are text can be joined with commas.
   *
   * @throws SetupException if there is no such format
   */
  public static ProfileWriter named(String name) {
    return switch (name) {
      case "collapsed" -> new CollapsedWriter();
      case "flamegraph", "html" -> new HtmlWriter();
      case "jfr" -> new JfrWriter();
      case "pprof" -> Pprof::write;
      case "otlp" -> Otlp::write;
      case "speedscope" -> Speedscope::write;
      default ->
          new TextWriter(
              Arrays.stream(name.split(",", -1)).map(part -> section(part, name)).toList());
    };
  }

  /** The format that a file's extension implies, by a name that {@link #named} accepts. */
  public static Optional<String> ofExtension(String file) {
    String name = file.toLowerCase(Locale.ROOT);
    return NAMES_BY_EXTENSION.entrySet().stream()
        .filter(known -> name.endsWith(known.getKey()))
        .map(Map.Entry::getValue)
        .findAny();
  }

  /** Whether a file's extension implies a format other than the named one. */
  public static boolean contradicts(String file, String name) {
    String wanted = name.equals("flamegraph") ? "html" : name;
    return ofExtension(file).filter(format -> !format.equals(wanted)).isPresent();
  }

  /**
   * The writer for a file's extension; the summary if the extension implies no format.
   *
   * @throws SetupException if the extension implies a format that cannot be written
   */
  public static ProfileWriter forFile(String file) {
    Optional<String> format = ofExtension(file);
    if (format.isPresent()) {
      return named(format.get());
    }
    String name = file.toLowerCase(Locale.ROOT);
    for (String extension : FOREIGN_EXTENSIONS) {
      if (name.endsWith(extension)) {
        throw new SetupException(
            "cannot write %s: %s files are not supported; use .html, .collapsed, .jfr, .pb.gz, .otlp, .speedscope.json or .txt"
                .formatted(SafeText.of(file), extension));
      }
    }
    return summary();
  }

  private static TextWriter.Section section(String part, String format) {
    if (part.equals("summary") || part.equals("text")) {
      return new TextWriter.Summary();
    }
    String[] nameAndLimit = part.split("=", 2);
    return switch (nameAndLimit[0]) {
      case "flat" -> new TextWriter.Flat(limit(nameAndLimit));
      case "traces" -> new TextWriter.Traces(limit(nameAndLimit));
      default ->
          throw new SetupException(
              "the format '" + SafeText.of(format) + "' is not supported; use one of " + NAMES);
    };
  }

  private static int limit(String[] nameAndLimit) {
    if (nameAndLimit.length == 1) {
      return Integer.MAX_VALUE;
    }
    if (!nameAndLimit[1].matches("[1-9][0-9]{0,8}")) {
      throw new SetupException(
          "'%s' is not a valid limit for %s: give a number from 1 to 999999999, as in %2$s=20"
              .formatted(SafeText.of(nameAndLimit[1]), nameAndLimit[0]));
    }
    return Integer.parseInt(nameAndLimit[1]);
  }
}
