package dev.jfathom.recorder.perf.coverage;

/** A way to spread perf events over a target's threads. Closing it closes them and their rings. */
public interface Coverage extends AutoCloseable {
  void enable();

  /** Called after each drain with the number of samples so far. */
  void adjust(long samples);

  void disable();

  /**
   * The lost samples by the events' own counts. Reading them costs a system call for each event.
   */
  long lost();

  @Override
  void close();
}
