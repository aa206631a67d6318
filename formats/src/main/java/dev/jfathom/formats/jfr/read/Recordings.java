package dev.jfathom.formats.jfr.read;

import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Extent;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Series;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Function;

/** Groups the chunks of a file into recordings, and describes a file that holds several. */
final class Recordings {
  /**
   * For other profilers, the largest gap or overlap between consecutive chunks of one recording.
   */
  static final Duration SEAM = Duration.ofMillis(100);

  /** Two recordings' intervals count as the same if they differ by less than this factor. */
  private static final double SAME_INTERVAL = 1.1;

  private static final int NAMED_PROGRAMS = 3;

  private static final class Recording {
    final List<Extent.Span> spans = new ArrayList<>();
    RecordingInfo info;
    RecordingInfo lastChunk;
    boolean measuresCpu;
    boolean hasCpuSamples;

    Recording(RecordingInfo first) {
      info = first;
      lastChunk = first;
      spans.addAll(first.extent().joined());
      if (spans.isEmpty()) {
        spans.add(new Extent.Span(first.start(), first.end(), /* resumes= */ false));
      }
    }

    boolean adjoins(RecordingInfo chunk) {
      return chunk.start().equals(lastChunk.start())
          || Duration.between(lastChunk.end(), chunk.start()).abs().compareTo(SEAM) <= 0;
    }

    boolean isContinuedBy(RecordingInfo chunk, boolean isOurs) {
      return switch (chunk.extent().start()) {
        case CONTINUED -> true;
        case UNKNOWN -> adjoins(chunk);
        // Other profilers do not mark a recording's first chunk.
        case LAUNCH, ATTACH -> !isOurs && adjoins(chunk);
      };
    }

    void add(RecordingInfo chunk) {
      if (!adjoins(chunk)) {
        spans.add(new Extent.Span(chunk.start(), chunk.end(), /* resumes= */ true));
      } else if (chunk.end().isAfter(info.end())) {
        Extent.Span last = spans.removeLast();
        spans.add(new Extent.Span(last.start(), chunk.end(), last.resumes()));
      }
      info = info.followedBy(chunk);
      lastChunk = chunk;
    }
  }

  private record Source(int pid, boolean isOurs) {}

  private final List<Recording> all = new ArrayList<>();
  private final Map<Source, Recording> latest = new HashMap<>();
  private final LongSummaryStatistics cpuIntervals = new LongSummaryStatistics();

  /** Chunks come in order of time. */
  void add(Profile chunk, boolean isOurs) {
    RecordingInfo info = chunk.info();
    Source source = new Source(info.pid(), isOurs);
    Recording recording = latest.get(source);
    if (recording != null && recording.isContinuedBy(info, isOurs)) {
      recording.add(info);
    } else {
      recording = new Recording(info);
      all.add(recording);
      latest.put(source, recording);
    }
    for (Series series : chunk.series()) {
      if (series.event().kind() == Event.Kind.CPU) {
        recording.measuresCpu = true;
        recording.hasCpuSamples |= series.samples().size() > 0;
        if (series.event().interval() > 0) {
          cpuIntervals.accept(series.event().interval());
        }
      }
    }
  }

  boolean anyEndsWith(Extent.End end) {
    return all.stream().anyMatch(recording -> recording.info.extent().end() == end);
  }

  boolean haveDifferentCpuIntervals() {
    return cpuIntervals.getCount() > 0
        && cpuIntervals.getMax() > SAME_INTERVAL * (double) cpuIntervals.getMin();
  }

  /**
   * Describes the whole file. {@code sum} is the info of all chunks added up, which needs
   * correcting if the file has gaps or several recordings.
   */
  RecordingInfo describe(RecordingInfo sum) {
    List<Extent.Span> spans = all.stream().flatMap(one -> one.spans.stream()).toList();
    Extent extent =
        new Extent(
            common(info -> info.extent().start(), Extent.Start.UNKNOWN),
            common(info -> info.extent().end(), Extent.End.UNKNOWN),
            spans.size() > 1 ? spans : List.of());
    if (all.size() == 1) {
      return sum.withExtent(extent);
    }
    List<String> programs = distinct(RecordingInfo::program);
    List<String> engines = distinct(RecordingInfo::engine);
    List<Finding> findings =
        all.stream().flatMap(one -> one.info.findings().stream()).distinct().toList();
    return new RecordingInfo(
        common(RecordingInfo::pid, 0),
        programs.size() <= NAMED_PROGRAMS
            ? String.join(", ", programs)
            : programs.size() + " programs",
        common(RecordingInfo::runtime, ""),
        engines.contains("") ? "" : String.join(" and ", engines),
        sum.start(),
        sum.duration(),
        sum.lostSamples(),
        cpuTime(),
        findings,
        extent);
  }

  /** The CPU time that the targets used; zero if any recording with CPU samples lacks it. */
  private Duration cpuTime() {
    if (all.stream().anyMatch(one -> one.hasCpuSamples && one.info.targetCpuTime().isZero())) {
      return Duration.ZERO;
    }
    return all.stream()
        .filter(one -> one.measuresCpu)
        .map(one -> one.info.targetCpuTime())
        .reduce(Duration.ZERO, Duration::plus);
  }

  private <T> T common(Function<RecordingInfo, T> property, T ifMixed) {
    List<T> values = distinct(property);
    return values.size() == 1 ? values.getFirst() : ifMixed;
  }

  private <T> List<T> distinct(Function<RecordingInfo, T> property) {
    return all.stream().map(one -> property.apply(one.info)).distinct().toList();
  }
}
