package dev.jfathom.formats.proto;

import dev.jfathom.core.profile.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** What pprof and OTLP agree on. */
final class Conventions {
  private Conventions() {}

  static String unit(Event event) {
    return switch (event.unit()) {
      case NANOSECONDS -> "nanoseconds";
      case BYTES -> "bytes";
      case EVENTS -> "count";
    };
  }

  /**
   * Whether samples of this event have a useful state. In other events the thread is always
   * running.
   */
  static boolean hasStates(Event event) {
    return event.kind() == Event.Kind.WALL || event.kind() == Event.Kind.LOCK;
  }

  static long epochNanos(Instant time) {
    return TimeUnit.NANOSECONDS.convert(Duration.between(Instant.EPOCH, time));
  }
}
