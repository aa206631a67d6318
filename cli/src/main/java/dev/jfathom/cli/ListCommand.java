package dev.jfathom.cli;

import dev.jfathom.cli.output.Stdout;
import dev.jfathom.core.profile.Event;
import dev.jfathom.recorder.Events;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

/** The command line of {@code jfathom list}. */
@Command(
    name = "jfathom list",
    description =
        "Lists the events that you can record on this machine, and what each of the others needs.",
    mixinStandardHelpOptions = true)
final class ListCommand implements Callable<Integer> {
  private static final String ROW = "%-23s  %-8s  %s\n";

  @Override
  public Integer call() {
    StringBuilder text = new StringBuilder(ROW.formatted("EVENT", "INTERVAL", "COUNTS"));
    Map<String, List<String>> missing = new LinkedHashMap<>();
    for (Events.Listed listed : Events.list()) {
      Event event = listed.event();
      if (listed.obstacle().isEmpty()) {
        text.append(ROW.formatted(event.name(), interval(event), meaning(event)));
      } else {
        missing.computeIfAbsent(listed.obstacle().get(), _ -> new ArrayList<>()).add(event.name());
      }
    }
    missing.forEach((obstacle, names) ->
        text.append("\nNot available: %s\n  %s\n".formatted(String.join(", ", names), obstacle)));
    Events.DefaultEngine engine = Events.defaultEngine();
    text.append("\nEngine: %s\n".formatted(engine.name()));
    engine.passedOver().forEach((name, why) -> text.append("  Not %s: %s\n".formatted(name, why)));
    Stdout.print(text.toString());
    return ExitCode.OK;
  }

  /** The event's interval, in the syntax of {@code -i}. */
  private static String interval(Event event) {
    return switch (event.unit()) {
      case NANOSECONDS -> Duration.ofNanos(event.interval()).toMillis() + "ms";
      case BYTES -> (event.interval() >> 10) + "k";
      case EVENTS -> Long.toString(event.interval());
    };
  }

  private static String meaning(Event event) {
    return switch (event.kind()) {
      case CPU -> "CPU time";
      case WALL -> "elapsed time of every thread";
      case LOCK -> "time spent waiting for contended locks";
      case ALLOC -> "bytes allocated in the Java heap; needs libjvm.so's symbols";
      case COUNTER ->
          event.name().equals(Events.ANY_FUNCTION)
              ? "calls of a native function: malloc, os::malloc, libz.so:inflate"
              : "perf's event of that name";
    };
  }
}
