package dev.jfathom.recorder.count;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Event;
import dev.jfathom.linux.perf.Trigger;
import dev.jfathom.recorder.collect.Collector;
import dev.jfathom.recorder.collect.SeriesWriter;
import dev.jfathom.recorder.perf.Copiers;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.source.SampleQueue;
import dev.jfathom.recorder.source.Source;
import java.util.List;
import java.util.Optional;

/** Opens the sources of allocations, perf's events and native functions. */
public final class CountingSources {
  private static final int BREAKPOINTS_FOR_ALLOC = 2;

  private CountingSources() {}

  /**
   * Opens the source for the writer's event, without attaching it to a process.
   *
   * @param all the recording's events, which share the debug registers and the budget
   * @throws SetupException with the reason and the fix, if the event cannot be recorded
   */
  public static Source open(
      Collector collector,
      SeriesWriter writer,
      SampleQueue queue,
      List<Event> all,
      Copiers copiers) {
    // Descriptors are shared with the wait sources, which open their files later. Locked memory is
    // divided evenly among the counting sources, since ring buffers would use all that is allowed.
    int waiting = count(all, Event.Kind.WALL) + count(all, Event.Kind.LOCK);
    int counting = count(all, Event.Kind.ALLOC) + count(all, Event.Kind.COUNTER);
    Budget budget = Budget.available().share(1 + waiting, counting);
    Event event = writer.event();
    Optional<Counter> counter = Counter.named(event.name());
    if (counter.isPresent()) {
      return new CounterSource(
          counter.get(), collector, writer, queue, budget, copiers.forCounter());
    }
    Watch watch =
        event.kind() == Event.Kind.ALLOC
            ? new AllocationWatch(collector, writer)
            : new FunctionWatch(collector, writer);
    int spare =
        Trigger.MAX_BREAKPOINTS - all.stream().mapToInt(CountingSources::breakpointsFor).sum();
    if (spare < 0) {
      throw new SetupException(Obstacles.NO_FREE_BREAKPOINT);
    }
    int functions = (int) all.stream().filter(one -> breakpointsFor(one) == 1).count();
    int registers = breakpointsFor(event) + spare / Math.max(1, functions);
    return new BreakpointSource(
        watch, collector.targets(), event, queue, budget, registers, copiers.forBreakpoints());
  }

  /**
   * Throws a {@link SetupException} with the reason and the fix if the event cannot be recorded.
   */
  public static void check(String name) {
    Counter.named(name).ifPresentOrElse(Counter::check, BreakpointSource::check);
  }

  private static int count(List<Event> events, Event.Kind kind) {
    return (int) events.stream().filter(event -> event.kind() == kind).count();
  }

  private static int breakpointsFor(Event event) {
    return switch (event.kind()) {
      case ALLOC -> BREAKPOINTS_FOR_ALLOC;
      case COUNTER -> Counter.named(event.name()).isPresent() ? 0 : 1;
      case CPU, WALL, LOCK -> 0;
    };
  }
}
