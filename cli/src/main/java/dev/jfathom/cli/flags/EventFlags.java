package dev.jfathom.cli.flags;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Event;
import dev.jfathom.recorder.Events;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that say which events to record, and how often. */
final class EventFlags {
  @Option(
      names = {"-e", "--event"},
      paramLabel = "EVENT",
      split = ",",
      description =
          "What to sample: cpu (the default), wall, alloc, lock, a perf event or a native function."
              + " Separate several with commas; see 'jfathom list'.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = {"-i", "--interval"},
      paramLabel = "INTERVAL",
      description =
          "The interval between samples of the first event: a time, as in 1ms (default 10ms; a bare"
              + " number is nanoseconds), or bytes or a count, as in 512k.")
  private @Nullable String interval;

  @Option(
      names = "--wall",
      paramLabel = "TIME",
      description = "Add wall-clock time, at this interval.")
  private @Nullable String wall;

  @Option(
      names = "--alloc",
      paramLabel = "BYTES",
      description = "Add allocations, at this interval.")
  private @Nullable String alloc;

  @Option(
      names = "--lock",
      paramLabel = "TIME",
      description = "Add lock contention, at this interval.")
  private @Nullable String lock;

  List<Event> events() {
    Map<String, @Nullable String> intervals = new LinkedHashMap<>();
    names.forEach(name -> intervals.put(name, null));
    addIfGiven(intervals, "wall", wall);
    addIfGiven(intervals, "alloc", alloc);
    addIfGiven(intervals, "lock", lock);
    String first = intervals.isEmpty() ? "cpu" : intervals.keySet().iterator().next();
    if (interval != null && intervals.get(first) != null) {
      throw new SetupException(
          "-i and --%s both set the interval of the same event; drop one, or add -e cpu"
              .formatted(first));
    }
    intervals.putIfAbsent(first, interval);
    return intervals.entrySet().stream().map(e -> event(e.getKey(), e.getValue())).toList();
  }

  private static void addIfGiven(
      Map<String, @Nullable String> to, String name, @Nullable String interval) {
    if (interval != null) {
      to.put(name, interval);
    }
  }

  private static Event event(String name, @Nullable String interval) {
    Event usual = Events.named(name);
    if (interval == null) {
      return usual;
    }
    try {
      return usual.withInterval(
          usual.unit() == Event.Unit.NANOSECONDS
              ? Durations.parse(interval, TimeUnit.NANOSECONDS).toNanos()
              : Amounts.parse(interval));
    } catch (TypeConversionException e) {
      throw new SetupException("wrong interval for " + name + ": " + e.getMessage());
    }
  }
}
