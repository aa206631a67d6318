package dev.jfathom.formats;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.diff.Diff;
import dev.jfathom.core.view.ProfileWriter;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.html.HtmlWriter;
import dev.jfathom.formats.text.DiffReport;
import dev.jfathom.formats.text.TextWriter;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Writes the comparison of two profiles in one format. */
public interface DiffWriter {
  /** The formats that can hold a comparison, for help texts. */
  String NAMES = "summary, flat[=N], flamegraph";

  /** Flushes the stream and leaves it open. */
  void write(Diff diff, ViewOptions options, OutputStream out) throws IOException;

  /**
   * The writer that a format's name asks for, or else the file's extension.
   *
   * @throws SetupException if that format cannot hold a comparison
   */
  static DiffWriter of(String file, @Nullable String format) {
    ProfileWriter single;
    try {
      single = format == null ? OutputFormat.forFile(file) : OutputFormat.named(format);
    } catch (SetupException e) {
      // The original message suggests formats that cannot hold a comparison.
      throw refusal(file, format);
    }
    if (single instanceof HtmlWriter) {
      return HtmlWriter::writeDiff;
    }
    if (single instanceof TextWriter(var sections) && sections.size() == 1) {
      return switch (sections.getFirst()) {
        case TextWriter.Summary _ -> text(DiffReport.Extent.SUMMARY);
        case TextWriter.Flat(int limit) -> text(new DiffReport.Extent(limit, 0));
        case TextWriter.Traces _ -> throw refusal(file, format);
      };
    }
    throw refusal(file, format);
  }

  private static DiffWriter text(DiffReport.Extent extent) {
    return (diff, options, out) -> DiffReport.write(diff, options, extent, out);
  }

  private static SetupException refusal(String file, @Nullable String format) {
    return new SetupException(
        SafeText.of(
            format == null
                ? "cannot write a comparison to " + file + ": use .html or .txt"
                : "a comparison cannot be written as '" + format + "'; use one of " + NAMES));
  }
}
