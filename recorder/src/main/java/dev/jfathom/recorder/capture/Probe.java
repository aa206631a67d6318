package dev.jfathom.recorder.capture;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Event;
import java.util.List;

/**
 * Records one event other than CPU time, beside the {@link Engine} that brings the news of code and
 * threads. The thread that drives the engine drives it too.
 */
public interface Probe extends AutoCloseable {
  /** What {@link #dueInNanos} answers if drains are enough. */
  long NEVER = Long.MAX_VALUE;

  /** Puts the event's name before an obstacle's cause and cure. */
  static SetupException cannotRecord(Event event, SetupException obstacle) {
    return new SetupException(
        "cannot record %s: %s".formatted(event.name(), obstacle.getMessage()), obstacle);
  }

  /** For a running process. Throws a {@link SetupException} with a cause and a cure alone. */
  default void attach(int pid) {}

  /** For a launch: this thread of ours is about to start the command. */
  default void coverLaunch(int parentTid) {}

  /** Does what is slow, just before the start. */
  default void prepare(int pid) {}

  void start(long startNanos);

  /** How long it is until {@link #tick} should be called. */
  default long dueInNanos(long nowNanos) {
    return NEVER;
  }

  /** Does what cannot wait for a drain. */
  default void tick() {}

  /**
   * Follows each drain of the engine.
   *
   * @param descendants as {@link Engine#descendants()}
   */
  void drain(int[] descendants);

  /** A slice is about to end, so nothing may be held back. */
  default void flush() {}

  /** Takes no more samples. One more drain and flush get the rest. */
  default void stop() {}

  /** How many it has taken so far. */
  long samples();

  /** Samples that were taken but dropped. */
  default long lost() {
    return 0;
  }

  /** What keeps it from recording so far, in lines that should not wait for the summary. */
  default List<String> obstacles() {
    return List.of();
  }

  /** What limits this probe here. */
  List<Finding> findings();

  @Override
  void close();
}
