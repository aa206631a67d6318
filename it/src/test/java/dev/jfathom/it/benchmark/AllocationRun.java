package dev.jfathom.it.benchmark;

import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.util.List;

/** The bytes and time that the workload Allocates reports for one burst of work. */
record AllocationRun(double bytes, double nanos) {
  static Running start(Jdk jdk, String flags, int idleThreads) {
    List<String> all = List.of(("-Xms512m -Xmx512m -XX:+AlwaysPreTouch " + flags).split(" "));
    return Workload.start(jdk, all, "Allocates", idleThreads);
  }

  static AllocationRun of(Running target, double cpuSeconds) {
    int seen = target.stdout().length();
    target.type(cpuSeconds + "\n");
    target.await("a measurement", () -> target.stdout().indexOf('\n', seen) >= 0);
    String[] words = target.stdout().substring(seen).strip().split(" ", 3);
    return new AllocationRun(Double.parseDouble(words[1]), Double.parseDouble(words[2]));
  }

  /** Leaves the bytes of each stack in {@link Profiler#OUTPUT}. */
  static AllocationRun profiled(Running target, double cpuSeconds) {
    List<Object> options = List.of("-e", "alloc", "--total", "-f", Profiler.OUTPUT);
    try (Running jfathom = Profiler.Jfathom.command(options, target.pid()).start()) {
      jfathom.await("the recording", () -> Proc.isCounting(jfathom.pid(), 1));
      AllocationRun run = of(target, cpuSeconds);
      jfathom.signal("TERM");
      jfathom.finish().succeeded();
      return run;
    }
  }

  double bytesPerNano() {
    return bytes / nanos;
  }
}
