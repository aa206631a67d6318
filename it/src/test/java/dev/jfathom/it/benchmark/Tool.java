package dev.jfathom.it.benchmark;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.time.Duration;
import java.util.List;

/** The profilers that are compared, each with its defaults but for the interval. */
enum Tool {
  JFATHOM(Benchmark.JFATHOM),
  ASYNC(Benchmark.ASYNC),
  JFR("JFR");

  private static final Duration INTERVAL = Duration.ofMillis(1);
  private static final Duration RECORDING = Duration.ofSeconds(3);

  /** Ends a workload that outlives its recording. */
  private static final int WORKLOAD_SECONDS = 120;

  /** Each stack starts with its thread. The share is of the target's CPU time while recording. */
  record Recorded(Collapsed stacks, double cpuShare) {}

  private final String title;

  Tool(String title) {
    this.title = title;
  }

  /** Attaches to a workload that has warmed up. */
  Recorded attach(Jdk jdk, String workload, Object... arguments) throws InterruptedException {
    return attachFor(RECORDING, jdk, workload, arguments);
  }

  Recorded attachFor(Duration time, Jdk jdk, String workload, Object... arguments)
      throws InterruptedException {
    try (Running target =
            Workload.start(jdk, List.of(), workload, WORKLOAD_SECONDS, List.of(arguments));
        Profiler profiler = start(target.pid())) {
      Duration before = Proc.cpuTime(target.pid());
      Thread.sleep(time);
      Duration used = Proc.cpuTime(target.pid()).minus(before);
      long samples = profiler.stop();
      return new Recorded(
          Profiler.written(),
          (double) INTERVAL.multipliedBy(samples).toNanos() / (double) used.toNanos());
    }
  }

  /** Records a workload from the JVM's start to its exit. */
  Collapsed launch(Jdk jdk, String workload) {
    List<String> flags =
        switch (this) {
          case JFATHOM -> List.of();
          case ASYNC -> List.of(Profiler.Async.launchFlag(INTERVAL));
          case JFR -> List.of(FlightRecorder.launchFlag(INTERVAL));
        };
    List<String> java = jdk.command(flags, workload, RECORDING.toSeconds());
    Command command =
        this == JFATHOM
            ? Profiler.Jfathom.command("-i", INTERVAL.toNanos(), "-f", Profiler.OUTPUT, "--", java)
            : Command.of(java);
    command.run().succeeded();
    if (this == JFR) {
      FlightRecorder.convert();
    }
    return Profiler.written();
  }

  @Override
  public String toString() {
    return title;
  }

  private Profiler start(int pid) {
    return switch (this) {
      case JFATHOM -> new Profiler.Jfathom(pid, INTERVAL, "-t");
      case ASYNC -> new Profiler.Async(pid, INTERVAL, "threads");
      case JFR -> new FlightRecorder(pid, INTERVAL);
    };
  }
}
