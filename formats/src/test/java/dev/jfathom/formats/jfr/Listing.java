package dev.jfathom.formats.jfr;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.formats.text.FindingWords;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spells out all that a profile holds, whatever numbers its tables gave to frames and stacks. */
final class Listing {
  private Listing() {}

  static List<String> of(Profile profile) {
    List<String> lines = new ArrayList<>();
    RecordingInfo info = profile.info();
    lines.add(line("target", info.pid(), info.program(), info.runtime(), info.engine()));
    lines.add(
        line("span", info.start(), info.duration(), info.lostSamples(), info.targetCpuTime()));
    FindingWords.notes(info).forEach(note -> lines.add(line("note", note)));
    for (ProfiledThread thread : profile.threads()) {
      lines.add(line("thread", thread.pid(), thread.tid(), thread.serial(), thread.name()));
      if (!thread.program().isEmpty()) {
        lines.add(line("  in", thread.program()));
      }
    }
    for (Series series : profile.series()) {
      lines.add(
          line("series", series.event().kind(), series.event().name(), series.event().interval()));
      Samples rows = series.samples();
      for (int row = 0; row < rows.size(); row++) {
        lines.add(
            line(
                "row",
                rows.timeNanos(row),
                rows.thread(row),
                rows.count(row),
                rows.weight(row),
                rows.state(row)));
        for (int at = rows.stack(row); at != StackTable.EMPTY; at = profile.stacks().parent(at)) {
          lines.add(frame(profile.frames().get(profile.stacks().frame(at))));
        }
      }
    }
    return lines;
  }

  private static String frame(Frame frame) {
    Routine routine = frame.routine();
    return line(
        "  " + frame.kindName().toUpperCase(Locale.ROOT),
        routine.owner(),
        routine.name(),
        routine.signature(),
        routine.sourceFile(),
        frame.line(),
        frame.bytecodeIndex());
  }

  /** Backslashes are doubled, so that a control character differs from its escape sequence. */
  private static String line(Object... parts) {
    return Stream.of(parts)
        .map(part -> SafeText.of(part.toString().replace("\\", "\\\\")))
        .collect(Collectors.joining("|"));
  }
}
