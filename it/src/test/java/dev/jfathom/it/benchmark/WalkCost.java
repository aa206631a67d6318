package dev.jfathom.it.benchmark;

import static dev.jfathom.it.benchmark.Benchmark.JFATHOM;

import dev.jfathom.it.replay.WalkSpeed;
import java.io.IOException;

/** The cost of a frame once everything about it is cached. */
final class WalkCost implements Measurement {
  private final Table table = new Table("A cached walk with names", JFATHOM);

  @Override
  public Table table() {
    return table;
  }

  @Override
  public void measure() throws IOException {
    WalkSpeed.PerFrame cost = WalkSpeed.measure();
    table.add("ns a frame", JFATHOM, cost.nanos());
    table.add("bytes allocated a frame", JFATHOM, cost.bytes());
  }
}
