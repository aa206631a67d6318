package dev.jfathom.it.life;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whenever and however a target ends, what was recorded is written. */
class EndingsTest {
  private static final int KILLS = Integer.getInteger("life.kills", 2);

  @ParameterizedTest
  @ValueSource(strings = {"perf", "stop"})
  void aTargetThatIsKilledAndStaysAZombie(String engine) {
    try (Running parent = start("unreaped")) {
      ProcessHandle target = parent.child();
      try (Running jfathom = Recordings.attach(engine, target.pid())) {
        parent.awaitWork(target.pid(), Recordings.SOME_WORK);
        target.destroyForcibly();

        assertThat(Recordings.stacksOf(jfathom).under("before").total()).isPositive();
        assertThat(Proc.threadStates(target.pid())).isEqualTo("Z");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"perf", "stop"})
  void aFirstThreadThatExitsAlone(String engine) {
    try (Running target = start("retire");
        Running jfathom = Recordings.attach(engine, target.pid(), Recordings.LIVE)) {
      jfathom.awaitStdout(";before");
      target.type("r");
      jfathom.awaitStdout(";after");
      target.finish().succeeded();

      assertThat(Recordings.stacksOf(jfathom).under("succeed", "after").total()).isPositive();
    }
  }

  /** Half of the kills happen while jfathom is starting, when it may also refuse the target. */
  @ParameterizedTest
  @Tag("slow")
  @ValueSource(strings = {"perf", "stop"})
  void aJvmThatIsKilledAtAnyMoment(String engine) {
    Random random = new Random();
    long startingNanos = 0;
    for (int round = 0; round < KILLS; round++) {
      boolean isEarly = round % 2 == 1;
      try (Running target = Workload.start(Jdk.current(), List.of(), "Lives$Worker");
          Running jfathom =
              Command.jfathom(
                      Recordings.options(engine),
                      "-e",
                      "cpu,wall,alloc,lock",
                      "--precise",
                      target.pid())
                  .start()) {
        long start = System.nanoTime();
        if (isEarly) {
          LockSupport.parkNanos(random.nextLong(startingNanos / 2, startingNanos));
        } else {
          jfathom.await("the recording", () -> Proc.isSampling(jfathom.pid()));
          startingNanos = System.nanoTime() - start;
          LockSupport.parkNanos(random.nextLong(startingNanos / 2));
        }
        target.handle().destroyForcibly();

        Result result = jfathom.finish();
        if (result.status() != 0) {
          assertThat(result.refusal(1))
              .containsPattern(isEarly ? "no process|exited|exiting" : "exited before");
        } else {
          assertThat(result.succeeded().stderr())
              .contains("Recorded ")
              .doesNotContain("cut short by a failure");
        }
      }
    }
  }

  /** jfathom does not find the JVM then, but must not report that the process had none. */
  @Test
  void aJvmThatIsKilledAsItIsOpened() {
    try (Running target = Workload.start(Jdk.current(), List.of(), "Lives$Worker");
        Running jfathom = Command.jfathom("-e", "alloc", target.pid()).start()) {
      jfathom.await("the attach", () -> hasOpened(jfathom.pid(), target.pid()));
      target.handle().destroyForcibly();

      assertThat(jfathom.finish().stderr()).containsPattern("exited before|Recorded ");
    }
  }

  /** jfathom is stopped while the pid is reused, so the test does not race with it. */
  @ParameterizedTest
  @CsvSource({"auto, cpu", "perf, cpu", "stop, cpu", "auto, 'cpu,wall'"})
  void aReusedPidIsNotTheTarget(String engine, String events) {
    Machine.require(Machine.IS_ROOT, "root, to make a pid namespace");
    List<Object> namespace =
        List.of(
            List.of(
                "unshare", "--pid", "--fork", "--mount-proc", Workload.program("lives"), "reuse"),
            List.of("env", "--default-signal", Workload.testbed(), "job"));
    try (Running family =
        Command.jfathomBehind(namespace, Recordings.options(engine), Recordings.LIVE, "-e", events)
            .start()) {
      family.awaitStdout(";before");
      long jfathom =
          family
              .handle()
              .descendants()
              .map(ProcessHandle::pid)
              .filter(Proc::isSampling)
              .findAny()
              .orElseThrow();
      Signal.TSTP.sendTo(jfathom);
      family.await("the suspension", () -> Proc.isStopped(jfathom));
      family.type("k");
      family.awaitStderr("reused");
      Signal.CONT.sendTo(jfathom);

      assertThat(Recordings.stacksOf(family).under("after").total()).isZero();
      assertThat(family.stderr()).endsWith("the successor was stopped 0 times\n");
    }
  }

  private static boolean hasOpened(int jfathom, int target) {
    Path file = Path.of("/proc/" + target + "/comm");
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + jfathom + "/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        if (Files.readSymbolicLink(descriptor).equals(file)) {
          return true;
        }
      }
      return false;
    } catch (IOException | UncheckedIOException closedMeanwhile) {
      return false;
    }
  }

  private static Running start(String mode) {
    return Workload.start(Command.of(Workload.program("lives"), mode));
  }
}
