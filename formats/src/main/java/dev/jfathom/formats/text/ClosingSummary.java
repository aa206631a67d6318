package dev.jfathom.formats.text;

import static dev.jfathom.formats.text.Figures.count;
import static dev.jfathom.formats.text.Figures.number;
import static dev.jfathom.formats.text.Figures.percent;
import static dev.jfathom.formats.text.Figures.time;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Outline;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.SamplingError;
import dev.jfathom.core.profile.Series;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what was recorded and how far it can be trusted. All of it is {@link SafeText}. */
public final class ClosingSummary {
  /**
   * The largest ratio of sampled time to CPU time that is plausible. Each thread's last interval is
   * rounded, so samples may add up to a little over the CPU time used.
   */
  private static final double PLAUSIBLE_CPU_SHARE = 1.1;

  /** By how many standard errors a number of samples may be too high by chance. */
  private static final int STANDARD_ERRORS = 3;

  private static final String INLINED_CODE =
      "[inlined code] stands for a method's own code or that of a method inlined into it. The JVM"
          + " cannot tell which, because the code was compiled while DebugNonSafepoints was off. To"
          + " see which, start the JVM with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints"
          + " or through 'jfathom record -- COMMAND'. --precise helps only for code that is"
          + " compiled while recording.";

  /** One line of the summary. */
  private record Fact(String label, String text) {}

  private ClosingSummary() {}

  /**
   * A few lines for a terminal, each ending in a newline: the figures of each event, then notes.
   */
  public static String render(Profile profile) {
    return render(profile, series -> SamplingError.of(profile.only(series)));
  }

  /** As {@link #render(Profile)}, for a recording whose slices have been summed. */
  public static String render(Outline outline) {
    return render(outline.build(), outline::errorOf);
  }

  private static String render(Profile profile, Function<Series, Optional<SamplingError>> errors) {
    RecordingInfo info = profile.info();
    List<Fact> lines = new ArrayList<>();
    Set<String> notes = new LinkedHashSet<>();
    for (Series series : profile.series()) {
      Quality quality = Quality.of(profile.only(series));
      lines.addAll(facts(quality, info, profile.series().size() == 1));
      errors
          .apply(series)
          .ifPresent(error -> lines.add(new Fact("Error", margins(error, quality))));
      notes.addAll(figureNotes(quality, info));
    }
    if (profile.series().size() > 1 && info.isOurs()) {
      // Lost samples are counted for the whole recording, so they get a line of their own.
      lines.add(new Fact("Lost", lost(info)));
    }
    FindingWords.notes(info).forEach(note -> notes.add(SafeText.of(note)));
    notes.forEach(note -> lines.add(new Fact("Note", note)));
    return lines.stream()
        .map(line -> "  %-7s  %s\n".formatted(line.label(), line.text()))
        .collect(Collectors.joining("", "Recorded " + subject(info) + "\n", ""));
  }

  /** The notes that one event's figures give rise to, followed by the recording's own notes. */
  public static List<String> notes(Quality quality, RecordingInfo info) {
    List<String> notes = new ArrayList<>(figureNotes(quality, info));
    FindingWords.notes(info).forEach(note -> notes.add(SafeText.of(note)));
    return notes;
  }

  /** The figures of one event that are known. */
  private static List<Fact> facts(Quality quality, RecordingInfo info, boolean withLost) {
    List<Fact> facts = new ArrayList<>();
    String lost = withLost && info.isOurs() ? ", " + lost(info) + " lost" : "";
    facts.add(new Fact("Samples", samples(quality, info) + lost));
    if (quality.complete() < quality.samples() || (quality.samples() > 0 && info.isOurs())) {
      facts.add(new Fact("Stacks", stacks(quality, info)));
    }
    if (quality.cpuShare().isPresent()) {
      facts.add(new Fact("CPU", cpu(quality.cpuShare().getAsDouble(), quality, info)));
    } else if (quality.unsampledWeight() > 0) {
      long all = quality.weight() + quality.unsampledWeight();
      facts.add(
          new Fact("Gaps", percent(quality.unsampledWeight(), all) + " shown as [unsampled]"));
    }
    if (quality.event().kind() == Event.Kind.WALL && quality.weight() > 0) {
      facts.add(new Fact("States", states(quality)));
    }
    return facts;
  }

  private static String subject(RecordingInfo info) {
    String process = inBrackets(info.pid() > 0 ? "pid " + info.pid() : "", info.runtime());
    return SafeText.of(info.program() + process)
        + (info.isTimed() ? " for " + time(info.recordedTime()) : "")
        + (info.recordings() > 1 ? " in " + count(info.recordings(), "recording") : "");
  }

  private static List<String> figureNotes(Quality quality, RecordingInfo info) {
    if (quality.samples() == 0) {
      return List.of(whyEmpty(quality, info));
    }
    List<String> notes = new ArrayList<>();
    double noise = STANDARD_ERRORS / Math.sqrt((double) quality.samples());
    if (quality.cpuShare().orElse(0) * (1 - noise) > PLAUSIBLE_CPU_SHARE) {
      notes.add(
          "The samples add up to more CPU time than the target's clock shows, so trust their"
              + " shares more than their times.");
    }
    if (quality.inlinedCode() > 0) {
      notes.add(INLINED_CODE);
    }
    return notes;
  }

  private static String samples(Quality quality, RecordingInfo info) {
    Event event = quality.event();
    boolean usesEngine = event.kind() == Event.Kind.CPU || event.kind() == Event.Kind.WALL;
    String engine = info.isOurs() && usesEngine ? info.engine() + " engine" : "";
    return number(quality.samples())
        + SafeText.of(inBrackets(EventWords.sampling(event), engine))
        + EventWords.standingFor(event, quality.weight());
  }

  /**
   * The margins of error. Only a counter's total has one: allocated bytes are counted by the JVM.
   */
  private static String margins(SamplingError error, Quality quality) {
    double weight = (double) quality.weight();
    String total =
        quality.event().kind() == Event.Kind.COUNTER
            ? " and the total within " + percent(error.ofSum(weight))
            : "";
    String shares = Figures.margin(error.ofShare(weight / 2, weight));
    return "shares within " + shares + " points" + total + ", with 95% confidence";
  }

  private static String lost(RecordingInfo info) {
    return info.lostSamples() == 0 ? "none" : number(info.lostSamples());
  }

  /** Joins the non-empty parts, as in " (a, b)". */
  private static String inBrackets(String... parts) {
    List<String> known = Stream.of(parts).filter(part -> !part.isEmpty()).toList();
    return known.isEmpty() ? "" : " (" + String.join(", ", known) + ")";
  }

  private static String stacks(Quality quality, RecordingInfo info) {
    long all = quality.samples();
    List<String> shares = new ArrayList<>();
    if (info.isOurs()) {
      shares.add(percent(quality.complete(), all) + " complete");
    }
    if (info.isOurs() || quality.guessed() > 0) {
      shares.add(percent(quality.guessed(), all) + " guessed");
    }
    if (!quality.incomplete().isEmpty()) {
      String reasons =
          quality.incomplete().stream()
              .map(reason -> SafeText.of(reason.description()) + ": " + number(reason.samples()))
              .collect(Collectors.joining(", "));
      long incomplete = all - quality.complete() - quality.guessed();
      shares.add(percent(incomplete, all) + " incomplete (" + reasons + ")");
    }
    if (quality.inlinedCode() > 0) {
      shares.add(percent(quality.inlinedCode(), all) + " with [inlined code]");
    }
    return String.join(", ", shares);
  }

  private static String cpu(double share, Quality quality, RecordingInfo info) {
    String accounted = percent(share) + " of " + time(info.targetCpuTime()) + " accounted for";
    String unsampled = time(Duration.ofNanos(quality.unsampledWeight()));
    return quality.unsampled() == 0
        ? accounted
        : accounted + ", " + unsampled + " shown as [unsampled]";
  }

  private static String states(Quality quality) {
    return new TreeMap<>(quality.states())
        .entrySet().stream()
            .map(state ->
                percent(state.getValue(), quality.weight())
                    + " "
                    + state.getKey().name().toLowerCase(Locale.ROOT))
            .collect(Collectors.joining(", "));
  }

  private static String whyEmpty(Quality quality, RecordingInfo info) {
    Event event = quality.event();
    String none =
        event.kind() == Event.Kind.CPU
            ? "No samples"
            : SafeText.of("No " + event.name() + " samples");
    if (!info.isOurs()) {
      return none + ".";
    }
    if (info.findings().stream().anyMatch(finding -> explainsNoSamples(finding, event))) {
      return none + ".";
    }
    if (quality.lost() > 0) {
      return none
          + ": "
          + count(quality.lost(), "sample")
          + " could not be read in time. Try a longer interval (-i).";
    }
    String interval = Figures.amount(event.interval(), event.unit());
    String cause =
        switch (event.kind()) {
          case CPU ->
              info.targetCpuTime().toNanos() < event.interval()
                  ? "the target was idle, or ended before it had used " + interval + " of CPU time"
                  : "perhaps no single thread used " + interval + " of CPU time";
          case WALL -> "the recording ended before a thread was sampled";
          case ALLOC -> "the target allocated too little";
          case LOCK -> "no thread was seen waiting for a lock";
          case COUNTER -> "the event happened too seldom";
        };
    return none
        + ": "
        + cause
        + ". Record it while it works, for longer (-d) or at a shorter interval (-i).";
  }

  private static boolean explainsNoSamples(Finding finding, Event event) {
    return (finding.is(Detail.NotRecorded.class) && finding.event().equals(event.name()))
        || finding.is(Detail.FailedBeforeOwnCode.class)
        || finding.is(Detail.FailedAtOnce.class)
        || finding.is(Detail.CutShort.class)
        || finding.is(Detail.AccessLost.class);
  }
}
