package dev.jfathom.core.profile;

import dev.jfathom.core.frame.Frame;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;

/**
 * How far a profile can be trusted. Each real sample is complete, guessed or incomplete.
 *
 * @param event the one whose samples are judged
 * @param complete samples whose stacks reached their root with no guess
 * @param guessed samples whose stacks reached their root only by scanning
 * @param incomplete the other real samples, the commonest reason first
 * @param unsampled intervals of CPU time that gave no sample
 * @param lost samples that were dropped before they were read
 * @param cpuShare the real samples' time over the target's CPU time, which may exceed 1; empty if
 *     the target's is zero or unknown, or the event is not CPU time
 */
public record Quality(
    Event event,
    long complete,
    long guessed,
    List<Reason> incomplete,
    long unsampled,
    long lost,
    OptionalDouble cpuShare) {

  /** Why some stacks did not reach their root. */
  public record Reason(String description, long samples) {}

  private static final Frame NO_FRAMES = Frame.marker("[incomplete: no frames]");

  public Quality {
    incomplete = List.copyOf(incomplete);
  }

  /** Judges the samples of the main event. */
  public static Quality of(Profile profile) {
    long complete = 0;
    long guessed = 0;
    long unsampled = 0;
    long real = 0;
    Map<String, Long> reasons = new TreeMap<>();
    long[] counts = countsByOutermostFrame(profile);
    for (int stack = 0; stack < counts.length; stack++) {
      long count = counts[stack];
      if (count == 0) {
        continue;
      }
      Frame outermost =
          stack == StackTable.EMPTY
              ? NO_FRAMES
              : profile.frames().get(profile.stacks().frame(stack));
      if (outermost.equals(Markers.UNSAMPLED)) {
        unsampled += count;
        continue;
      }
      real += count;
      var reason = Markers.incompleteReason(outermost);
      if (reason.isPresent()) {
        reasons.merge(reason.get(), count, Long::sum);
      } else if (outermost.equals(Markers.GUESSED)) {
        guessed += count;
      } else {
        complete += count;
      }
    }
    RecordingInfo info = profile.info();
    return new Quality(
        profile.event(),
        complete,
        guessed,
        ranked(reasons),
        unsampled,
        info.lostSamples(),
        cpuShare(real, profile.event(), info));
  }

  /** The number of real samples. */
  public long samples() {
    return complete + guessed + incomplete.stream().mapToLong(Reason::samples).sum();
  }

  /** Indexed by stack. Only the empty stack and those of one frame have counts. */
  private static long[] countsByOutermostFrame(Profile profile) {
    StackTable stacks = profile.stacks();
    Samples samples = profile.samples();
    long[] counts = new long[stacks.size()];
    for (int row = 0; row < samples.size(); row++) {
      counts[samples.stack(row)] += samples.count(row);
    }
    for (int stack = stacks.size() - 1; stack > StackTable.EMPTY; stack--) {
      if (stacks.parent(stack) != StackTable.EMPTY) {
        counts[stacks.parent(stack)] += counts[stack];
        counts[stack] = 0;
      }
    }
    return counts;
  }

  private static List<Reason> ranked(Map<String, Long> reasons) {
    return reasons.entrySet().stream()
        .map(entry -> new Reason(entry.getKey(), entry.getValue()))
        .sorted(Comparator.comparingLong(Reason::samples).reversed())
        .toList();
  }

  private static OptionalDouble cpuShare(long samples, Event event, RecordingInfo info) {
    return event.kind() == Event.Kind.CPU && info.targetCpuTime().isPositive()
        ? OptionalDouble.of((double) samples * event.interval() / info.targetCpuTime().toNanos())
        : OptionalDouble.empty();
  }
}
