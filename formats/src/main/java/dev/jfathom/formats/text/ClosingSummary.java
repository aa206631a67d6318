package dev.jfathom.formats.text;

import static dev.jfathom.formats.text.Figures.count;
import static dev.jfathom.formats.text.Figures.number;
import static dev.jfathom.formats.text.Figures.percent;
import static dev.jfathom.formats.text.Figures.time;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.profile.RecordingInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Says what was recorded and how far it can be trusted. All of it is {@link SafeText}. */
public final class ClosingSummary {
  /** Each thread's last interval is rounded, so samples may claim a little more than was used. */
  private static final double PLAUSIBLE_CPU_SHARE = 1.1;

  /** One line of the summary. */
  public record Fact(String label, String text) {}

  private ClosingSummary() {}

  /** A few lines for a terminal, each ending in a newline. */
  public static String render(Quality quality, RecordingInfo info) {
    List<Fact> lines = new ArrayList<>(facts(quality, info));
    notes(quality, info).forEach(note -> lines.add(new Fact("Note", note)));
    return lines.stream()
        .map(line -> "  %-7s  %s\n".formatted(line.label(), line.text()))
        .collect(Collectors.joining("", "Recorded " + subject(info) + "\n", ""));
  }

  /** The figures that are known. */
  public static List<Fact> facts(Quality quality, RecordingInfo info) {
    List<Fact> facts = new ArrayList<>();
    facts.add(new Fact("Samples", samples(quality, info)));
    if (quality.samples() > 0) {
      facts.add(new Fact("Stacks", stacks(quality)));
    }
    quality.cpuShare().ifPresent(share -> facts.add(new Fact("CPU", cpu(share, quality, info))));
    return facts;
  }

  private static String subject(RecordingInfo info) {
    return SafeText.of(info.program() + " (pid " + info.pid() + ", " + info.runtime() + ")")
        + " for "
        + time(info.duration());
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

  private static String samples(Quality quality, RecordingInfo info) {
    String source =
        quality.event().name() + " every " + time(interval(quality)) + ", " + info.engine();
    String lost = quality.lost() == 0 ? "none" : number(quality.lost());
    return number(quality.samples()) + " (" + SafeText.of(source) + " engine), " + lost + " lost";
  }

  private static String stacks(Quality quality) {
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

  private static String cpu(double share, Quality quality, RecordingInfo info) {
    String accounted = percent(share) + " of " + time(info.targetCpuTime()) + " accounted for";
    return quality.unsampled() == 0
        ? accounted
        : accounted
            + ", "
            + time(interval(quality).multipliedBy(quality.unsampled()))
            + " shown as [unsampled]";
  }

  private static String whyEmpty(Quality quality, RecordingInfo info) {
    if (quality.lost() > 0) {
      return "No samples: "
          + count(quality.lost(), "sample")
          + " could not be read in time. Try a longer interval (-i).";
    }
    String cause =
        info.targetCpuTime().compareTo(interval(quality)) < 0
            ? "the target was idle, or ended before it had used "
            : "perhaps no single thread used ";
    return "No samples: "
        + cause
        + time(interval(quality))
        + " of CPU time. Record it while it works, for longer (-d) or at a shorter interval (-i).";
  }

  private static Duration interval(Quality quality) {
    return Duration.ofNanos(quality.event().interval());
  }
}
