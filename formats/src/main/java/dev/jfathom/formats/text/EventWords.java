package dev.jfathom.formats.text;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.profile.Event;

/**
 * The words that reports use for each kind of event and its weights. Unknown parts are left empty.
 */
final class EventWords {
  private EventWords() {}

  /** As in "Main, cpu"; safe to print. */
  static String heading(String title, Event event) {
    return SafeText.of(title + (event.equals(Event.UNKNOWN) ? "" : ", " + event.name()));
  }

  /** The name of the quantity that percentages refer to. */
  static String measure(Event event) {
    return switch (event.kind()) {
      case CPU -> "time";
      case WALL -> "wall-clock time";
      case ALLOC -> "allocation";
      case LOCK -> "waiting time";
      case COUNTER -> "count";
    };
  }

  /** The unit of a weight that is printed in full. */
  static String unit(Event event) {
    return switch (event.unit()) {
      case NANOSECONDS -> "ns";
      case BYTES -> "bytes";
      case EVENTS -> event.equals(Event.UNKNOWN) ? "samples" : "events";
    };
  }

  /** Whether the number of samples says little of their weight. */
  static boolean hasUnequalWeights(Event event) {
    return event.kind() == Event.Kind.ALLOC || event.kind() == Event.Kind.LOCK;
  }

  /** As in "cpu every 10 ms". */
  static String sampling(Event event) {
    if (event.equals(Event.UNKNOWN)) {
      return "";
    }
    return event.name() + (hasInterval(event) ? " every " + interval(event) : "");
  }

  /** Text to put after a number of samples, as in " of 10 ms" and " standing for 3 GiB". */
  static String weightOfSamples(Event event, long weight) {
    return hasInterval(event) && !hasUnequalWeights(event)
        ? " of " + interval(event)
        : standingFor(event, weight);
  }

  /** Text to put after a number of samples whose weight does not follow from the interval. */
  static String standingFor(Event event, long weight) {
    return hasUnequalWeights(event) && weight > 0
        ? " standing for " + Figures.amount(weight, event.unit())
        : "";
  }

  /** An interval of 1 means that every event is recorded, so it is not shown. */
  private static boolean hasInterval(Event event) {
    return event.interval() > 1;
  }

  private static String interval(Event event) {
    return Figures.amount(event.interval(), event.unit());
  }
}
