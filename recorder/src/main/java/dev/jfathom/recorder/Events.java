package dev.jfathom.recorder;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Event;
import dev.jfathom.linux.proc.TaskReader;
import dev.jfathom.process.find.Rights;
import dev.jfathom.recorder.count.Counter;
import dev.jfathom.recorder.count.CountingSources;
import dev.jfathom.recorder.perf.Copiers;
import dev.jfathom.recorder.perf.PerfSource;
import dev.jfathom.recorder.wait.WaitSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The events that users can name, and whether this machine can record them. */
public final class Events {
  /** A placeholder in the list for the name of any native function. */
  public static final String ANY_FUNCTION = "FUNCTION";

  private static final long USUAL_BYTES = 512 << 10;

  /** An event with its default interval and, if it cannot be recorded, the reason and the fix. */
  public record Listed(Event event, Optional<String> obstacle) {}

  private Events() {}

  /** Returns the event with its default interval. An unknown name is taken as a native function. */
  public static Event named(String name) {
    long nanos = RecordingOptions.DEFAULT_INTERVAL.toNanos();
    return switch (name) {
      case "cpu", "cpu-clock", "task-clock", "itimer", "ctimer" ->
          new Event(Event.Kind.CPU, "cpu", nanos);
      case "wall" -> new Event(Event.Kind.WALL, name, nanos);
      case "lock" -> new Event(Event.Kind.LOCK, name, nanos);
      case "alloc" -> new Event(Event.Kind.ALLOC, name, USUAL_BYTES);
      default ->
          Counter.named(name)
              .map(
                  counter -> new Event(Event.Kind.COUNTER, counter.name(), counter.usualInterval()))
              .orElse(new Event(Event.Kind.COUNTER, name, 1));
    };
  }

  /** Tries each event on this process. */
  public static List<Listed> list() {
    List<String> names = new ArrayList<>(List.of("cpu", "wall", "lock", "alloc", ANY_FUNCTION));
    Counter.ALL.forEach(counter -> names.add(counter.name()));
    return names.stream().map(Events::named).map(e -> new Listed(e, obstacleTo(e))).toList();
  }

  /** The engine that {@code auto} would choose, and why each better one cannot be used. */
  public record DefaultEngine(String name, Map<String, String> passedOver) {}

  public static DefaultEngine defaultEngine() {
    Map<String, String> passedOver = new LinkedHashMap<>();
    Copiers.tryOnce().ifPresent(obstacle -> passedOver.put("bpf", obstacle));
    try {
      PerfSource.clockFor(RecordingOptions.DEFAULT_INTERVAL, null);
    } catch (SetupException denied) {
      passedOver.clear();
      passedOver.put("bpf or perf", String.valueOf(denied.getMessage()));
      return new DefaultEngine("stop", passedOver);
    }
    return new DefaultEngine(passedOver.isEmpty() ? "bpf" : "perf", passedOver);
  }

  private static Optional<String> obstacleTo(Event event) {
    try {
      Rights.current().checkLaunch();
      switch (event.kind()) {
        case CPU -> {
          // Perf is needed only if threads' clocks cannot be read, which suspension relies on.
          if (!TaskReader.isSupported()) {
            PerfSource.clockFor(RecordingOptions.DEFAULT_INTERVAL, null);
          }
        }
        case WALL, LOCK -> WaitSource.check();
        case ALLOC, COUNTER -> CountingSources.check(event.name());
      }
      return Optional.empty();
    } catch (SetupException obstacle) {
      return Optional.of(String.valueOf(obstacle.getMessage()));
    }
  }
}
