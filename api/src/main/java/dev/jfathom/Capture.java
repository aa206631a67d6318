package dev.jfathom;

/** The result of an attempt to read a thread: a {@link Snapshot}, or else a {@link Refusal}. */
public sealed interface Capture permits Snapshot, Refusal {
  /** Returns the thread that was asked for. */
  TargetThread thread();

  /**
   * Returns the snapshot.
   *
   * @throws JfathomException if this is a refusal
   */
  Snapshot orElseThrow();
}
