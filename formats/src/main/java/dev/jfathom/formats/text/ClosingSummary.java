package dev.jfathom.formats.text;

import static dev.jfathom.formats.text.Figures.count;
import static dev.jfathom.formats.text.Figures.number;
import static dev.jfathom.formats.text.Figures.percent;
import static dev.jfathom.formats.text.Figures.time;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.profile.RecordingInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Says what was recorded and how far it can be trusted. All of it is {@link SafeText}. */
public final class ClosingSummary {
  /** Each thread's last interval is rounded, so samples may claim a little more than was used. */
  private static final double PLAUSIBLE_CPU_SHARE = 1.1;

  private ClosingSummary() {}

  /** A few lines for a terminal, each ending in a newline. */
  public static String render(Quality quality, RecordingInfo info) {
    StringBuilder text = new StringBuilder();
    text.append("Recorded ").append(subject(info)).append('\n');
    text.append("  Samples  ").append(samples(quality, info)).append('\n');
    if (quality.samples() > 0) {
      text.append("  Stacks   ").append(stacks(quality)).append('\n');
    }
    if (quality.cpuShare().isPresent()) {
      text.append("  CPU      ").append(cpu(quality, info)).append('\n');
    }
    for (String note : notes(quality, info)) {
      text.append("  Note     ").append(note).append('\n');
    }
    return text.toString();
  }

  /** As in "Demo (pid 7, HotSpot 21) for 10 s". */
  public static String subject(RecordingInfo info) {
    return SafeText.of(info.program() + " (pid " + info.pid() + ", " + info.runtime() + ")")
        + " for "
        + time(info.duration());
  }

  /** As in "998 (cpu every 10 ms, perf engine), none lost". */
  public static String samples(Quality quality, RecordingInfo info) {
    String source = info.event() + " every " + time(info.interval()) + ", " + info.engine();
    String lost = quality.lost() == 0 ? "none" : number(quality.lost());
    return number(quality.samples()) + " (" + SafeText.of(source) + " engine), " + lost + " lost";
  }

  /** The shares of complete, guessed and incomplete stacks. There must be samples. */
  public static String stacks(Quality quality) {
    long all = quality.samples();
    String shares =
        percent(quality.complete(), all)
            + " complete, "
            + percent(quality.guessed(), all)
            + " guessed";
    if (quality.incomplete().isEmpty()) {
      return shares;
    }
    String reasons =
        quality.incomplete().stream()
            .map(reason -> SafeText.of(reason.description()) + ": " + number(reason.samples()))
            .collect(Collectors.joining(", "));
    long incomplete = all - quality.complete() - quality.guessed();
    return shares + ", " + percent(incomplete, all) + " incomplete (" + reasons + ")";
  }

  /** How much of the target's CPU time the samples explain. That share must be known. */
  public static String cpu(Quality quality, RecordingInfo info) {
    String accounted =
        percent(quality.cpuShare().orElseThrow())
            + " of "
            + time(info.targetCpuTime())
            + " accounted for";
    return quality.unsampled() == 0
        ? accounted
        : accounted
            + ", "
            + time(info.interval().multipliedBy(quality.unsampled()))
            + " shown as [unsampled]";
  }

  /** The recording's notes, after any that its figures call for. */
  public static List<String> notes(Quality quality, RecordingInfo info) {
    List<String> notes = new ArrayList<>();
    if (quality.samples() == 0) {
      notes.add(whyEmpty(quality, info));
    } else if (quality.cpuShare().orElse(0) > PLAUSIBLE_CPU_SHARE) {
      notes.add(
          "The samples stand for more CPU time than the target's clock shows, so trust their"
              + " shares more than their times.");
    }
    info.notes().forEach(note -> notes.add(SafeText.of(note)));
    return notes;
  }

  private static String whyEmpty(Quality quality, RecordingInfo info) {
    if (quality.lost() > 0) {
      return "No samples: "
          + count(quality.lost(), "sample")
          + " could not be read in time. Try a longer interval (-i).";
    }
    String cause =
        info.targetCpuTime().compareTo(info.interval()) < 0
            ? "the target was idle, or ended before it had used "
            : "perhaps no single thread used ";
    return "No samples: "
        + cause
        + time(info.interval())
        + " of CPU time. Record it while it works, for longer (-d) or at a shorter interval (-i).";
  }
}
