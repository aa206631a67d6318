package dev.jfathom.it.benchmark;

import java.io.IOException;

/** One part of the benchmark. */
interface Measurement {
  /** Adds one round's values to the table. */
  void measure() throws IOException, InterruptedException;

  Table table();
}
