package dev.jfathom.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.view.ProfileWriter;
import dev.jfathom.core.view.ViewOptions;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;

/** A report for people to read: for each event a heading, then the given sections. */
public record TextWriter(List<Section> sections) implements ProfileWriter {
  /** A part of the report. */
  public sealed interface Section {}

  /** The hottest methods by self time and by total time, short enough for a terminal. */
  public record Summary() implements Section {}

  /** The hottest methods by self time. */
  public record Flat(int limit) implements Section {}

  /** The hottest whole stacks. */
  public record Traces(int limit) implements Section {}

  public TextWriter {
    sections = List.copyOf(sections);
  }

  @Override
  public void write(Profile profile, ViewOptions options, OutputStream out) throws IOException {
    Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    String gap = "";
    for (Series series : profile.series()) {
      text.write(gap);
      gap = "\n\n";
      TextReport report = new TextReport(profile.only(series), options, text);
      report.heading();
      for (Section section : sections) {
        switch (section) {
          case Summary _ -> report.summary();
          case Flat flat -> report.flat(flat.limit());
          case Traces traces -> report.traces(traces.limit());
        }
      }
    }
    text.flush();
  }
}
