package dev.jfathom.recorder.source;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Event;
import java.util.List;

/**
 * Captures samples or events of a target. Sources are independent of each other. The recording's
 * thread calls the methods in the order in which they are declared.
 */
public interface Source extends AutoCloseable {
  /** What {@link #dueInNanos} returns if the source needs no ticks. */
  long NEVER = Long.MAX_VALUE;

  /** Adds the event's name to an exception that gives the reason and the fix. */
  static SetupException cannotRecord(Event event, SetupException obstacle) {
    return new SetupException(
        "cannot record %s: %s".formatted(event.name(), obstacle.getMessage()), obstacle);
  }

  /**
   * Attaches to a running process, or throws a {@link SetupException} with the reason and the fix.
   */
  default void attach(int pid) {}

  /** For a launch: this thread of ours is about to start the command. */
  default void coverLaunch(int parentTid) {}

  /** Does any slow setup, just before the start. */
  default void prepare(int pid) {}

  default void start(long startNanos) {}

  /** How long it is until {@link #tick} should be called. */
  default long dueInNanos(long nowNanos) {
    return NEVER;
  }

  /** Does what cannot wait for the next drain of the queue. */
  default void tick() {}

  /** Tells whether the next drain can be put off. It must be quick. */
  default Backlog backlog() {
    return Backlog.URGENT;
  }

  /** Precedes each drain: adds what has been captured so far to the queue. */
  default void beforeDrain() {}

  /**
   * Follows {@link #beforeDrain}, with the processes that a launched command has started and that
   * still run.
   */
  default void follow(int[] descendants) {}

  /**
   * Follows each drain.
   *
   * @param descendants the processes that a launched command has started, and that have not exited
   */
  default void afterDrain(int[] descendants) {}

  /** Writes all pending samples, since a slice is about to end. */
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

  /** Problems that have prevented recording so far, to be shown before the recording ends. */
  default List<String> obstacles() {
    return List.of();
  }

  /** What the user should know about the limits of this source's results. */
  default List<Finding> findings() {
    return List.of();
  }

  @Override
  void close();
}
