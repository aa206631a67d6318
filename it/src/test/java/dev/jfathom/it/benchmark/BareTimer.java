package dev.jfathom.it.benchmark;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.time.Duration;
import java.util.List;

/** Perf's timer with nothing copied: the floor for any profiler that uses it. */
final class BareTimer implements Profiler {
  private final Running process;

  BareTimer(int target, Duration interval) {
    List<Integer> threads = List.copyOf(Proc.cpuNanos(target).keySet());
    process = Workload.start(Command.of(Workload.program("timer"), interval.toNanos(), threads));
  }

  @Override
  public long stop() {
    return Long.parseLong(process.finish().succeeded().stdout().lines().toList().getLast());
  }

  @Override
  public void close() {
    process.close();
  }
}
