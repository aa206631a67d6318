package dev.jfathom.formats.jfr;

import dev.jfathom.core.profile.Event;
import java.util.ArrayList;
import java.util.List;

/** The events that carry one series, so that other tools never add two series together. */
public enum Channel {
  EXECUTION,
  WALL,
  ALLOC,
  LOCK,
  /** Shared by all series that found their standard events taken. */
  OTHER;

  /** A counter goes where async-profiler puts it, unless there is CPU time. */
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
