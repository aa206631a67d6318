package dev.jfathom.recorder.source;

/** What a source has captured since the last drain, in order of urgency. */
public enum Backlog {
  NOTHING,

  /** Samples, which can wait for as long as their code stays in the target. */
  SAMPLES,

  /** Events, or so many samples that they should not wait. */
  URGENT;

  public Backlog or(Backlog other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
