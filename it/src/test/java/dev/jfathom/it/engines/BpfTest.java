package dev.jfathom.it.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.SystemCalls;
import dev.jfathom.it.harness.Workload;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The engine is chosen where it is allowed, suspends nothing, and leaves nothing in the kernel. */
class BpfTest {
  private static final List<?> NO_PTRACE = Workload.denying(SystemCalls.PTRACE);
  private static final List<?> NO_BPF = Workload.denying(SystemCalls.BPF);

  @BeforeEach
  void checkMachine() {
    Machine.requireBpf();
  }

  @Test
  void listSaysWhichEngineIsTheDefaultAndWhy() {
    assertThat(Command.jfathom("list").run().succeeded().stdout()).contains("Engine: bpf\n");
    assertThat(Command.jfathomBehind(NO_BPF, "list").run().succeeded().stdout())
        .contains("Engine: perf\n  Not bpf: a seccomp filter");
  }

  @Test
  void whereItIsDeniedTheDefaultSaysSoAndTheChoiceIsRefused() {
    try (Running target = Workload.start(Jdk.current(), List.of(), "Split", 600)) {
      List<?> brief = List.of("-d", 0.1, "-f", "/dev/null", target.pid());
      List<String> noRights = List.of("setpriv", "--bounding-set=-bpf,-sys_admin");

      assertThat(Command.jfathomBehind(NO_BPF, brief).run().succeeded().stderr())
          .contains("perf engine", "The bpf engine, which costs less, was not used: a seccomp");
      assertThat(Command.jfathomBehind(noRights, "--engine", "bpf", brief).run().refusal(1))
          .contains("BPF needs root, or CAP_BPF with CAP_PERFMON");
    }
  }

  @Test
  void itsTwoCapabilitiesAreEnough() {
    List<String> few = List.of("setpriv", "--bounding-set=-all,+bpf,+perfmon");
    List<String> split = Jdk.current().command(List.of(), "Virtual", 0.2, 2);
    Result result =
        Command.jfathomBehind(few, "-e", "cpu,wall", "-f", "/dev/null", "--", split).run();

    assertThat(result.succeeded().stderr()).contains("bpf engine").doesNotContain("BPF", "suspen");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cpu", "wall", "context-switches"})
  void deepStacksAreWholeWithoutPtrace(String event) {
    try (Running target = Workload.start(Jdk.current(), List.of("-Xint"), "Deep", 600, 20_000);
        Running rival = Workload.start(Jdk.current(), List.of(), "Split", 600)) {
      // On one CPU with a rival, the thread is switched out and queued half of the time.
      String cpu =
          Command.of("taskset", "-pc", target.pid())
              .run()
              .stdout()
              .replaceAll("(?s).*: (\\d+).*", "$1");
      Command.of("taskset", "-apc", cpu, target.pid()).run().succeeded();
      Command.of("taskset", "-apc", cpu, rival.pid()).run().succeeded();
      List<?> often = event.equals("context-switches") ? List.of("-i", 10) : List.of();
      Result result =
          Command.jfathomBehind(
                  NO_PTRACE, "-e", event, often, "-d", 1, "-o", "collapsed", target.pid())
              .run()
              .succeeded();

      Collapsed diving = Collapsed.parse(result.stdout()).under("Deep.descend");
      assertThat(diving.total()).as(result.stderr()).isPositive();
      // The ring can be full while jfathom waits for a CPU.
      Collapsed unmarked = diving.where(stack -> !stack.root().startsWith("[incomplete"));
      assertThat(2 * unmarked.total()).as(result.stderr()).isGreaterThan(diving.total());
      assertThat(unmarked.stacks())
          .allSatisfy(stack -> {
            assertThat(stack.root()).isEqualTo("Deep$Diver.run");
            assertThat(stack.frames().stream().filter("Deep.descend"::equals)).hasSize(20_000);
          });
    }
  }

  @Test
  void nothingStaysInTheKernelAfterAKill() {
    try (Running target = Workload.start(Jdk.current(), List.of(), "Split", 600);
        Running jfathom =
            Command.jfathom("-e", "cpu,wall,alloc", "-f", "/dev/null", target.pid()).start()) {
      jfathom.await("the recording", () -> Proc.isCounting(jfathom.pid(), 1));
      List<String> objects = Proc.bpfObjects(jfathom.pid());
      Command existing = Command.of(Workload.program("bpfids"), objects);
      assertThat(String.join(" ", objects)).contains("prog_id", "map_id", "link_id");
      assertThat(existing.run().succeeded().stdout().lines()).containsAll(objects);

      jfathom.signal("KILL");
      target.await("their removal", () -> existing.run().succeeded().stdout().isEmpty());
    }
  }
}
