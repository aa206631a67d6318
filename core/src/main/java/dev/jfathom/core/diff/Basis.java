package dev.jfathom.core.diff;

/** What the amounts of two profiles are divided by, so that they can be compared. */
public sealed interface Basis {
  Basis RUN = new Run();
  Basis SECOND = new Second();
  Basis TOTAL = new Total();
  Basis SHARE = new Share();

  /** Divides by the number of recordings in the file, which is usually 1. */
  record Run() implements Basis {}

  /** Divides by the recorded time. */
  record Second() implements Basis {}

  /** Divides by the units of work, such as requests, that were done during each profile. */
  record Work(double before, double after) implements Basis {}

  /** Compares the amounts without dividing them. */
  record Total() implements Basis {}

  /** Divides by the profile's whole amount. */
  record Share() implements Basis {}
}
