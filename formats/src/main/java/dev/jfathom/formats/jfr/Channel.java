package dev.jfathom.formats.jfr;

import dev.jfathom.core.profile.Event;
import java.util.ArrayList;
import java.util.List;

/**
 * The group of JFR event types that stores a series. Each standard group stores at most one series,
 * so that other tools never add two series together.
 */
public enum Channel {
  EXECUTION,
  WALL,
  ALLOC,
  LOCK,
  /** jfathom's own event type, shared by all series whose standard types are already in use. */
  OTHER;

  /**
   * Assigns a channel to each event. A counter uses the execution samples, as in async-profiler,
   * unless CPU time is recorded too.
   */
  public static List<Channel> of(List<Event> events) {
    boolean hasCpu = events.stream().anyMatch(event -> event.kind() == Event.Kind.CPU);
    List<Channel> channels = new ArrayList<>();
    for (Event event : events) {
      Channel wanted =
          switch (event.kind()) {
            case CPU -> EXECUTION;
            case WALL -> WALL;
            case ALLOC -> ALLOC;
            case LOCK -> LOCK;
            case COUNTER -> hasCpu ? OTHER : EXECUTION;
          };
      channels.add(channels.contains(wanted) ? OTHER : wanted);
    }
    return channels;
  }
}
