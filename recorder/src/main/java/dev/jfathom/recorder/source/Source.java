package dev.jfathom.recorder.source;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Event;
import java.util.List;

/**
 * Captures samples or events of a target. Sources stand side by side, and the recording's thread
 * calls these methods of each, in this order.
 */
public interface Source extends AutoCloseable {
  /** What {@link #dueInNanos} answers if drains are enough. */
  long NEVER = Long.MAX_VALUE;

  /** Puts the event's name before an obstacle's cause and cure. */
  static SetupException cannotRecord(Event event, SetupException obstacle) {
    return new SetupException(
        "cannot record %s: %s".formatted(event.name(), obstacle.getMessage()), obstacle);
  }

  /** For a running process. Throws a {@link SetupException} with the cause and the cure. */
  default void attach(int pid) {}

  /** For a launch: this thread of ours is about to start the command. */
  default void coverLaunch(int parentTid) {}

  /** Does what is slow, just before the start. */
  default void prepare(int pid) {}

  default void start(long startNanos) {}

  /** How long it is until {@link #tick} should be called. */
  default long dueInNanos(long nowNanos) {
    return NEVER;
  }

  /** Does what cannot wait for the next drain of the queue. */
  default void tick() {}

  /** Precedes each drain: adds what has been captured so far to the queue. */
  default void beforeDrain() {}

  /**
   * Follows each drain.
   *
   * @param descendants the processes that a launched command has started, and that have not exited
   */
  default void afterDrain(int[] descendants) {}

  /** A slice is about to end, so no sample may be kept back. */
  default void flush() {}

  /** Takes no more samples. One more drain and flush get the rest. */
  default void stop() {}

  /** How many samples it has recorded so far, other than of CPU time. */
  default long samples() {
    return 0;
  }

  /** Samples that were taken but dropped. May lag until it is stopped. */
  default long lost() {
    return 0;
  }

  /** What keeps it from recording so far, and should not wait for the summary. */
  default List<String> obstacles() {
    return List.of();
  }

  /** What limits it here. */
  default List<Finding> findings() {
    return List.of();
  }

  @Override
  void close();
}
