package dev.jfathom.core.profile;

import dev.jfathom.core.frame.Frame;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;

/**
 * How far a profile can be trusted. Each real sample is complete, guessed or incomplete; but unless
 * the profile {@link RecordingInfo#isOurs}, complete means only that the stack is not marked
 * otherwise.
 *
 * @param event the one whose samples are judged
 * @param complete samples whose stacks reached their root with no guess
 * @param guessed samples whose stacks reached their root only by scanning
 * @param incomplete the other real samples, the commonest reason first
 * @param inlinedCode real samples of any of those kinds that have the marker {@code [inlined code]}
 * @param unsampled intervals of CPU time that gave no sample
 * @param weight the total weight of the real samples, in the event's unit
 * @param unsampledWeight the total weight of the intervals with no sample
 * @param states the weight of each state that has any
 * @param lost samples that were dropped before they were read
 * @param cpuShare the real samples' time over the target's CPU time, which may exceed 1; empty if
 *     the target's is zero or unknown, or the event is not CPU time
 */
public record Quality(
    Event event,
    long complete,
    long guessed,
    List<Reason> incomplete,
    long inlinedCode,
    long unsampled,
    long weight,
    long unsampledWeight,
    Map<ThreadState, Long> states,
    long lost,
    OptionalDouble cpuShare) {

  /** Why some stacks did not reach their root. */
  public record Reason(String description, long samples) {}

  private static final Frame NO_FRAMES = Frame.marker("[incomplete: no frames]");

  public Quality {
    incomplete = List.copyOf(incomplete);
    states = Map.copyOf(states);
  }

  /** Judges the samples of the main event. */
  public static Quality of(Profile profile) {
    long complete = 0;
    long guessed = 0;
    long inlinedCode = 0;
    long unsampled = 0;
    long weight = 0;
    long unsampledWeight = 0;
    Map<String, Long> reasons = new TreeMap<>();
    Map<ThreadState, Long> states = new EnumMap<>(ThreadState.class);
    int[] outermostFrames = profile.stacks().outermostFrames();
    BitSet unsampledStacks = Markers.unsampledStacks(profile);
    long[] countByStack = new long[outermostFrames.length];
    BitSet sampledStacks = new BitSet();
    Samples samples = profile.samples();
    for (int row = 0; row < samples.size(); row++) {
      int stack = samples.stack(row);
      if (unsampledStacks.get(stack)) {
        unsampled += samples.count(row);
        unsampledWeight += samples.weight(row);
      } else {
        sampledStacks.set(stack);
        countByStack[stack] += samples.count(row);
        weight += samples.weight(row);
        states.merge(samples.state(row), samples.weight(row), Long::sum);
      }
    }
    for (int stack = sampledStacks.nextSetBit(0);
        stack >= 0;
        stack = sampledStacks.nextSetBit(stack + 1)) {
      long count = countByStack[stack];
      Frame outermost =
          stack == StackTable.EMPTY ? NO_FRAMES : profile.frames().get(outermostFrames[stack]);
      inlinedCode += Markers.upToInlinedCode(profile, stack) == StackTable.EMPTY ? 0 : count;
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
        inlinedCode,
        unsampled,
        weight,
        unsampledWeight,
        states,
        info.lostSamples(),
        cpuShare(weight, profile.event(), info));
  }

  /** The number of real samples. */
  public long samples() {
    return complete + guessed + incomplete.stream().mapToLong(Reason::samples).sum();
  }

  private static List<Reason> ranked(Map<String, Long> reasons) {
    return reasons.entrySet().stream()
        .map(entry -> new Reason(entry.getKey(), entry.getValue()))
        .sorted(Comparator.comparingLong(Reason::samples).reversed())
        .toList();
  }

  private static OptionalDouble cpuShare(long weight, Event event, RecordingInfo info) {
    return event.kind() == Event.Kind.CPU && info.targetCpuTime().isPositive()
        ? OptionalDouble.of((double) weight / info.targetCpuTime().toNanos())
        : OptionalDouble.empty();
  }
}
