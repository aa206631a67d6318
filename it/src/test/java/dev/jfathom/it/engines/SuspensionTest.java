package dev.jfathom.it.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.SystemCalls;
import dev.jfathom.it.harness.Workload;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Suspending threads does the target no harm, and works where perf does not. */
class SuspensionTest {

  @Test
  void signalsAllArriveAndBlockedThreadsSleepOn() {
    try (Running target = start("watch", 2000);
        Running jfathom = startSuspending(target)) {
      target.type("s");
      target.awaitStdout("sent\n");

      assertThat(target.finish().stdout()).endsWith("lost 0 of 20000, wakeups 0\n");
      assertThat(stacks(jfathom.finish()).under("spin").total()).isGreaterThan(50);
    }
  }

  @Test
  void aStoppedTargetStaysStopped() {
    try (Running target = start("watch", 0);
        Running jfathom = startSuspending(target)) {
      for (int round = 0; round < 20; round++) {
        target.signal("CONT");
        target.signal("STOP");
        target.await("the stop", () -> Proc.isStopped(target.pid()));
      }
      jfathom.signal("TERM");

      assertThat(stacks(jfathom.finish()).under("spin").total()).isPositive();
      assertThat(Proc.threadStates(target.pid())).matches("T+");
    }
  }

  /**
   * jfathom runs as a shell's job, since the kernel ignores Ctrl-Z in an orphaned process group.
   */
  @Test
  void stoppingJfathomLeavesNoThreadSuspended() {
    try (Running target = start("watch", 0);
        Running shell =
            Command.of(
                    "bash",
                    "-c",
                    "set -m; \"$@\" & read",
                    "bash",
                    Project.LAUNCHER,
                    List.of("--engine", "stop", "-i", "1ms", target.pid()))
                .start()) {
      shell.await("the job", () -> shell.handle().children().findAny().isPresent());
      long jfathom = shell.child().pid();
      shell.await("the recording", () -> Proc.isSuspending(jfathom));
      for (int round = 0; round < 20; round++) {
        Command.of("sh", "-c", "kill -s TSTP $0", jfathom).run().succeeded();
        shell.await("the suspension", () -> Proc.isStopped(jfathom));

        assertThat(Proc.threadStates(target.pid())).doesNotContain("t");
        Command.of("sh", "-c", "kill -s CONT $0", jfathom).run().succeeded();
        shell.await("the handler", () -> Proc.handlesTstp(jfathom));
      }
    }
  }

  @Test
  void aSystemCallEndsInOneKernelFrame() {
    try (Running target = start("kernel")) {
      Result result =
          Command.jfathom("--engine", "stop", "-d", 1, "-i", "2ms", "-o", "collapsed", target.pid())
              .run();

      assertThat(
              stacks(result)
                  .under("read_zeros")
                  .share(stack -> stack.leaf().startsWith("[kernel]")))
          .isGreaterThan(0.8);
    }
  }

  @Test
  void withPerfDeniedALaunchedJvmIsFoundBehindAShell(@TempDir Path folder) {
    Path file = folder.resolve("deep.collapsed");
    List<String> deep = Jdk.current().command(List.of(), "Deep", 0.5, 5000);
    List<String> shell = List.of("sh", "-c", "\"$@\"; exit 7", "sh");

    Result result =
        Command.of(
                Workload.denying(SystemCalls.PERF_EVENT_OPEN),
                Project.LAUNCHER,
                "-t",
                "-f",
                file,
                "--",
                shell,
                deep)
            .run();

    assertThat(result.status()).isEqualTo(7);
    assertThat(result.stderr())
        .contains("stop engine", "because a seccomp filter forbids perf_event_open", "HotSpot")
        .doesNotContain("could not be switched on");
    Collapsed diving = Collapsed.read(file).where(stack -> stack.root().startsWith("[deep "));
    assertThat(diving.shareUnder("Deep$Diver.run", "Deep.descend")).isGreaterThan(0.9);
  }

  @Test
  void withPerfAndPtraceDeniedBothAreNamed() {
    Result result =
        Command.of(
                Workload.denying(SystemCalls.PERF_EVENT_OPEN),
                Workload.denying(SystemCalls.PTRACE),
                Project.LAUNCHER,
                "--",
                "true")
            .run();

    assertThat(result.refusal(1)).contains("forbids perf_event_open", "forbids ptrace");
  }

  @Test
  void anotherTracerIsNamed() {
    try (Running tracer = start("trace", Jdk.current().command(List.of("-Xint"), "Deep", 600))) {
      long pid = tracer.child().pid();
      String cause = "already being traced by testbed (pid " + tracer.pid() + ")";

      Result stop = Command.jfathom("--engine", "stop", pid).run();
      List<?> withoutBpf = Workload.denying(SystemCalls.BPF);
      Result auto = Command.jfathomBehind(withoutBpf, "-d", 0.5, "-o", "collapsed", pid).run();

      assertThat(stop.refusal(1)).contains(cause);
      assertThat(auto.stderr()).contains(cause);
      assertThat(stacks(auto).under("Deep.spin").share(s -> s.root().startsWith("[incomplete")))
          .isEqualTo(1);
    }
  }

  private static Running start(Object... arguments) {
    return Workload.start(Command.of(Workload.testbed(), List.of(arguments)));
  }

  private static Running startSuspending(Running target) {
    Running jfathom =
        Command.jfathom("--engine", "stop", "-i", "1ms", "-o", "collapsed", target.pid()).start();
    jfathom.await("the recording", () -> Proc.isSuspending(jfathom.pid()));
    return jfathom;
  }

  private static Collapsed stacks(Result result) {
    return Collapsed.parse(result.succeeded().stdout());
  }
}
