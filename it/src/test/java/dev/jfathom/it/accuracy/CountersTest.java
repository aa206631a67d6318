package dev.jfathom.it.accuracy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.linux.process.Scheduling;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Perf's events and native functions. */
class CountersTest {
  private static final String FUNCTION = "JVM_ActiveProcessorCount";

  @Test
  void countsSeveralEventsBesideTheOthers(@TempDir Path folder) {
    Path jfr = folder.resolve("all.jfr");
    Path summary = folder.resolve("all.txt");
    // Switches happen in the kernel, which only root may see.
    List<String> switches = Machine.IS_ROOT ? List.of("-e", "cs") : List.of();
    try (Running target =
            Workload.start(Jdk.current(), List.of(), "Counts", folder.resolve("pages"));
        Running jfathom =
            Command.jfathom(
                    List.of("-e", "cpu,wall,lock,alloc,page-faults," + FUNCTION),
                    switches,
                    List.of("-f", jfr, "-f", summary, target.pid()))
                .start()) {
      jfathom.await("the events", () -> Proc.isCounting(jfathom.pid(), Machine.IS_ROOT ? 4 : 3));
      target.type("\n");
      target.awaitStdout("done\n");
      jfathom.signal("TERM");
      jfathom.finish().succeeded();
    }

    assertThat(summary).content().contains("wall", "alloc", "page-faults", FUNCTION);
    // Counts are exact, unless a ring buffer overflows and its samples are scaled up to cover the
    // lost ones.
    Collapsed calls = totals(jfr, FUNCTION);
    assertThat(
            calls.under("Counts.often", "java/lang/Runtime.availableProcessors", FUNCTION).total())
        .as("%s", calls)
        .isBetween(55L, 95L);
    assertThat(calls.under("Counts.seldom").total()).isBetween(12L, 40L);
    String root =
        Machine.hasBpf() ? "java/lang/Thread.run" : "[incomplete: stack deeper than the copy]";
    assertThat(calls.under("Counts.deep").stacks())
        .isNotEmpty()
        .allMatch(stack -> stack.root().equals(root));
    assertThat(totals(jfr, "page-faults").under("Counts.touch").total()).isBetween(1000L, 3000L);
    if (Machine.IS_ROOT) {
      assertThat(totals(jfr, "context-switches").under("Counts.pause").total()).isGreaterThan(20);
    }
  }

  /** Each breakpoint hit takes a hundred times as long as an iteration of this loop. */
  @Test
  void countsTheCallsOfATightLoop() {
    assertTightLoopIsCounted(false);
  }

  /** The loop then runs only while jfathom's rate limiter sleeps. */
  @Test
  @Tag("slow")
  void countsThemOnACpuThatJfathomShares() {
    assertTightLoopIsCounted(true);
  }

  private static void assertTightLoopIsCounted(boolean sharesCpu) {
    try (Running target = Workload.start(Jdk.current(), List.of(), "TightCalls", 100);
        Running jfathom =
            Command.jfathom("-e", "JVM_TotalMemory", "--total", "-o", "collapsed", target.pid())
                .start()) {
      jfathom.await("the breakpoint", () -> Proc.isCounting(jfathom.pid(), 1));
      if (sharesCpu) {
        int cpu = Scheduling.currentCpu();
        Command.of("taskset", "-acp", cpu, target.pid()).run().succeeded();
        Command.of("taskset", "-acp", cpu, jfathom.pid()).run().succeeded();
      }
      target.type("10000\n");
      target.awaitStdout("done");
      jfathom.signal("TERM");
      Profiled profile = Profiled.of(jfathom.finish());

      double factor = StatedError.factorOfTotal(profile);
      assertThat(profile.all().under("TightCalls.call").total() / 10e6)
          .as(profile.summary())
          .isBetween(1 / factor, factor);
    }
  }

  /** The JVM exits long before jfathom's own code is warm enough to keep up. */
  @Test
  void theLastSamplesOfAShortRunAreWhole() {
    Machine.require(Machine.IS_ROOT, "root, to keep a process's memory");
    List<String> job = Jdk.current().command(List.of(), "Job", 0.1, 0.1, 0.1);

    String summary =
        Command.jfathom("-e", "malloc", "-o", "collapsed", "--", job).run().succeeded().stderr();

    assertThat(summary).contains("malloc ", "% complete").doesNotContain("process had exited");
  }

  @Test
  void waitsForANamedLibrary(@TempDir Path folder) {
    Path library = Workload.buildLibrary("mixed", folder);
    try (Running target = Workload.start(Jdk.current(), List.of(), "Mixed", 600, library);
        Running jfathom =
            Command.jfathom("-e", "libmixed:relay", "-o", "collapsed", target.pid()).start()) {
      jfathom.await("the recording", () -> Proc.isCounting(jfathom.pid(), 1));
      target.type("\n");
      jfathom.await("the breakpoint", () -> Proc.isRecording(jfathom.pid()));
      target.awaitWork(target.pid(), Duration.ofMillis(600));
      jfathom.signal("TERM");

      Collapsed calls = Profiled.of(jfathom.finish()).all();
      assertThat(calls.shareUnder("Mixed.main", "Mixed.down", "Java_Mixed_down", "relay"))
          .isGreaterThan(0.9);
    }
  }

  @Test
  void countsALaunchedCommandAndSaysWhatItNeverHad() {
    Result result =
        Command.jfathom("-e", "page-faults,alloc,no_such_function", "-i", 1, "--", "true")
            .run()
            .succeeded();
    assertThat(result.stderr().replaceAll("\\s+", " "))
        .containsPattern("[1-9]\\d* \\(page-faults")
        .contains(
            "Could not record alloc: allocations are those of a HotSpot JVM",
            "Could not record no_such_function: it is no event");
  }

  @Test
  void tellsOfAMisspeltEventWhileTheCommandRuns() {
    String line = "jfathom: so far nothing of wal is recorded: it is no event";
    try (Running jfathom = Command.jfathom("-e", "wal", "--", "cat").start()) {
      jfathom.await("the warning", () -> jfathom.stderr().contains(line));
      assertThat(jfathom.finish().succeeded().stderr()).containsOnlyOnce(line);
    }
  }

  @Test
  void refusesWhatCannotBeHad() {
    try (Running target = Command.of("cat").start()) {
      target.type("ready\n");
      target.awaitStdout("ready\n");
      assertThat(refusal("cycels", target)).contains("cannot record cycels", "jfathom list");
      assertThat(refusal("alloc", target)).contains("none was found", "-e malloc");
      assertThat(refusal("alloc,malloc,free,read", target)).contains("four debug registers");
    }
  }

  @Test
  void theListAgreesWithRecording() {
    String list = Command.jfathom("list").run().succeeded().stdout();
    assertThat(list).contains("\ncpu ", "\nalloc ", "\npage-faults ", "cache-misses");

    Result cycles = Command.jfathom("-e", "cycles", "--", "true").run();
    if (list.contains("\ncycles ")) {
      cycles.succeeded();
    } else {
      assertThat(list).contains(cycles.refusal(1).replace("jfathom: cannot record cycles: ", ""));
    }
  }

  private static String refusal(String events, Running target) {
    return Command.jfathom("-e", events, "-d", 1, target.pid()).run().refusal(1);
  }

  private static Collapsed totals(Path jfr, String event) {
    Command convert = Command.jfathom("convert", jfr, "-e", event, "--total", "-o", "collapsed");
    return Profiled.of(convert.run()).all();
  }
}
