package dev.jfathom.recorder;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.StackTable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How a profile accounts for its target's CPU time. */
record Outcome(double sampledShare, Map<String, Integer> unsampled, List<Finding> findings) {
  private static final Duration DURATION = Duration.ofMillis(500);

  static Outcome of(Profile profile) {
    StackTable stacks = profile.stacks();
    long sampled = 0;
    Map<String, Integer> unsampled = new TreeMap<>();
    for (int row = 0; row < profile.samples().size(); row++) {
      int stack = profile.samples().stack(row);
      int caller = stacks.parent(stack);
      if (caller != StackTable.EMPTY
          && profile.frames().get(stacks.frame(caller)).equals(Markers.UNSAMPLED)) {
        String cause = profile.frames().get(stacks.frame(stack)).routine().name();
        unsampled.put(cause, profile.samples().count(row));
      } else {
        sampled += profile.samples().count(row);
      }
    }
    double sampledNanos = (double) sampled * profile.event().interval();
    return new Outcome(
        sampledNanos / profile.info().targetCpuTime().toNanos(),
        unsampled,
        profile.info().findings());
  }

  /**
   * Records a pid with an engine and prints the outcome, for tests that need a profiler with lower
   * limits.
   */
  static void main(String[] arguments) {
    RecordingOptions options =
        new RecordingOptions(
            Duration.ofMillis(2), DURATION, false, false, EngineChoice.valueOf(arguments[1]));
    try (Recording recording = Recording.attach(Integer.parseInt(arguments[0]), options)) {
      Profile profile = recording.run(_ -> {});
      boolean whole = profile.info().duration().compareTo(DURATION) >= 0;
      System.out.println(of(profile) + " wholeDuration=" + whole);
    } catch (SetupException refusal) {
      System.out.println(refusal.getMessage());
    }
  }
}
