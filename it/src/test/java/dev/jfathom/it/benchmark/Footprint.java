package dev.jfathom.it.benchmark;

import static dev.jfathom.it.benchmark.Benchmark.ASYNC;
import static dev.jfathom.it.benchmark.Benchmark.JFATHOM;
import static dev.jfathom.it.benchmark.Benchmark.JFR;
import static dev.jfathom.it.benchmark.Benchmark.UNPROFILED;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.JvmFlags;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.linux.process.CpuClock;
import dev.jfathom.recorder.RecordingOptions;
import java.time.Duration;
import java.util.List;

/** What each profiler adds to a target, and what jfathom's own process takes on CompileLoop. */
final class Footprint implements Measurement {
  private static final Duration INTERVAL = RecordingOptions.DEFAULT_INTERVAL;
  private static final int UNTIL_KILLED_SECONDS = 86_400;
  private static final int WARM_UP_ITERATIONS = 4;

  /** Counted as start-up: reading symbols, filling caches and compiling jfathom itself. */
  private static final Duration START_UP = Duration.ofSeconds(30);

  private static final Duration WINDOW = Duration.ofSeconds(10);

  /** Long enough for the work that an idle recording does only every 30 s. */
  private static final Duration IDLE_WINDOW = Duration.ofSeconds(30);

  private static final Duration STEADY_WINDOW = Duration.ofSeconds(2);

  private final Table table = new Table("Footprint", JFATHOM, ASYNC, JFR, UNPROFILED);

  @Override
  public Table table() {
    return table;
  }

  @Override
  public void measure() throws InterruptedException {
    for (String name : List.of(JFATHOM, ASYNC, JFR, UNPROFILED)) {
      measureTarget(name);
    }
    try (Running target = startCompileLoop(List.of())) {
      measureOwn(target, "javac: ");
    }
    try (Running target = startCompileLoop(JvmFlags.EXACT)) {
      measureOwn(target, "javac with DebugNonSafepoints: ");
    }
    try (Running idle = Workload.start(Jdk.current(), List.of(), "Gaps", 1);
        var jfathom = start(idle, "time until recording an idle target, ms")) {
      Thread.sleep(START_UP);
      double cores = coresUsed(jfathom.process(), IDLE_WINDOW);
      table.add("own CPU on that target, ‰ of a core", JFATHOM, 1000 * cores);
      double own = Proc.megabytes(jfathom.process().pid(), "RssAnon");
      table.add("own anonymous memory on that target, MB", JFATHOM, own);
      jfathom.stop();
      table.add("own peak resident memory on that target, MB", JFATHOM, jfathom.peakMegabytes());
    }
  }

  /** Measures what a profiler adds to the workload Split, whose own footprint is constant. */
  private void measureTarget(String name) throws InterruptedException {
    try (Running target = Workload.start(Jdk.current(), List.of(), "Split", UNTIL_KILLED_SECONDS)) {
      int pid = target.pid();
      double resident = Proc.megabytes(pid, "VmRSS");
      int descriptors = Proc.entries(pid, "fd");
      int threads = Proc.entries(pid, "task");
      try (Profiler _ = name.equals(UNPROFILED) ? null : Profiler.attach(name, pid, INTERVAL)) {
        Thread.sleep(STEADY_WINDOW);
        table.add(
            "added to the target: MB resident", name, Proc.megabytes(pid, "VmRSS") - resident);
        table.add("added to the target: descriptors", name, Proc.entries(pid, "fd") - descriptors);
        table.add("added to the target: threads", name, Proc.entries(pid, "task") - threads);
      }
    }
  }

  private void measureOwn(Running target, String name) throws InterruptedException {
    try (var jfathom = start(target, name + "time until recording, ms")) {
      Thread.sleep(START_UP);
      String startUp = "own CPU up to " + START_UP.toSeconds() + " s into the recording, ms";
      table.add(name + startUp, JFATHOM, (double) Proc.cpuTime(jfathom.process().pid()).toMillis());
      table.add(
          name + "own CPU after that, % of a core",
          JFATHOM,
          100 * coresUsed(jfathom.process(), WINDOW));
      double seconds = (double) START_UP.plus(WINDOW).toSeconds();
      table.add(name + "samples a second", JFATHOM, jfathom.stop() / seconds);
      table.add(name + "own peak resident memory with rings, MB", JFATHOM, jfathom.peakMegabytes());
    }
  }

  private Profiler.Jfathom start(Running target, String row) {
    long start = System.nanoTime();
    var jfathom = new Profiler.Jfathom(target.pid(), INTERVAL);
    table.add(row, JFATHOM, (System.nanoTime() - start) / 1e6);
    return jfathom;
  }

  static Running startCompileLoop(List<String> flags) {
    return Workload.start(
        Jdk.current(),
        Command.words("-Xms512m", "-Xmx512m", flags),
        "CompileLoop",
        UNTIL_KILLED_SECONDS,
        Project.COMPILE_LOOP_INPUT,
        WARM_UP_ITERATIONS);
  }

  static double coresUsed(Running process, Duration time) throws InterruptedException {
    long before = CpuClock.nanos(process.pid());
    Thread.sleep(time);
    return (double) (CpuClock.nanos(process.pid()) - before) / time.toNanos();
  }
}
