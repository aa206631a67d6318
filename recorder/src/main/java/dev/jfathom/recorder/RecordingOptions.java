package dev.jfathom.recorder;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Event;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What to record. A value out of range is refused with a {@link SetupException}.
 *
 * @param events the main one first; an interval of time is from 100 µs to 10 s
 * @param duration up to 365 days; null to go on until stopped or the target exits
 * @param fullStack keep the launcher's and the VM's frames below a thread's first Java frame
 * @param precise switch {@code DebugNonSafepoints} on in an attached JVM while recording
 */
public record RecordingOptions(
    List<Event> events,
    @Nullable Duration duration,
    boolean fullStack,
    boolean precise,
    EngineChoice engine) {
  public static final Duration DEFAULT_INTERVAL = Duration.ofMillis(10);

  /**
   * The shortest interval allowed. A sample delays the target by up to 15 µs, so shorter ones would
   * distort the profile.
   */
  private static final Duration MIN_INTERVAL = Duration.ofNanos(100_000);

  private static final Duration MAX_INTERVAL = Duration.ofSeconds(10);
  private static final long MAX_AMOUNT = 1L << 40;
  private static final Duration MAX_DURATION = Duration.ofDays(365);

  public RecordingOptions {
    events = List.copyOf(events);
    if (events.isEmpty() || events.stream().map(Event::name).distinct().count() < events.size()) {
      throw new SetupException("give at least one event, and each only once");
    }
    for (Event event : events) {
      if (event.unit() == Event.Unit.NANOSECONDS
          && (event.interval() < MIN_INTERVAL.toNanos()
              || event.interval() > MAX_INTERVAL.toNanos())) {
        throw new SetupException("the interval is out of range: give one from 100us to 10s");
      }
      if (event.interval() < 1 || event.interval() > MAX_AMOUNT) {
        throw new SetupException("the interval is out of range: give one from 1 to 1024g");
      }
    }
    if (duration != null && (!duration.isPositive() || duration.compareTo(MAX_DURATION) > 0)) {
      throw new SetupException("the duration is out of range: give one above 0 and up to 365 days");
    }
  }

  /** Options that record only CPU time. */
  public RecordingOptions(
      Duration interval,
      @Nullable Duration duration,
      boolean fullStack,
      boolean precise,
      EngineChoice engine) {
    this(List.of(Event.cpu(interval)), duration, fullStack, precise, engine);
  }

  /**
   * The interval of CPU samples; empty if none are needed. Wall-clock time needs them too, for the
   * stacks of running threads.
   */
  Optional<Duration> cpuInterval() {
    return events.stream()
        .filter(event -> event.kind() == Event.Kind.CPU || event.kind() == Event.Kind.WALL)
        .min(Comparator.comparing(event -> event.kind() != Event.Kind.CPU))
        .map(event -> Duration.ofNanos(event.interval()));
  }
}
