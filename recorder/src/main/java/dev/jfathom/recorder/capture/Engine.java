package dev.jfathom.recorder.capture;

import dev.jfathom.core.finding.Finding;
import java.util.List;

/** A way to take snapshots of a target's running threads. One thread at a time drives it. */
public interface Engine extends AutoCloseable {
  /** What keeps some CPU time from giving samples, besides losses. */
  enum BlindSpot {
    KERNEL,
    THREADS_BEYOND_BUDGET,
    /** Threads are sampled only if a look finds them running. */
    BETWEEN_LOOKS
  }

  String name();

  /** The CPU time that one sample stands for. */
  long periodNanos();

  /** For a launch: this thread of ours is about to start the command. */
  default void coverLaunch(int parentTid) {}

  /** For a launch: the command has been started. */
  default void launched(int pid) {}

  void start();

  /** Waits at most this long, and less if there is much to drain. */
  void await(long nanos);

  /** Hands over what has been captured since the last call. */
  void drain();

  /** Takes no more samples. One more {@link #drain} gets the rest. */
  void stop();

  /** Samples that were taken but dropped. May lag until the engine is stopped. */
  long lost();

  /** The target's descendants that are being sampled and have not exited. */
  int[] descendants();

  boolean has(BlindSpot blindSpot);

  /** What limits this engine here. */
  List<Finding> findings();

  @Override
  void close();
}
