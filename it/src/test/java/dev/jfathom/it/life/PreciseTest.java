package dev.jfathom.it.life;

import static dev.jfathom.it.life.SteadyTarget.unharmed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The flag that {@code --precise} switches on is off again however jfathom ends. */
@Tag("slow")
class PreciseTest {
  private static SteadyTarget target;

  @BeforeAll
  static void startTarget() {
    target = new SteadyTarget();
  }

  @AfterAll
  static void killTarget() {
    target.close();
  }

  @AfterEach
  void theFlagIsOff() {
    assertThat(target.askAndRest()).isEqualTo(unharmed(false));
  }

  /** {@link NoHarmTest} has INT and TERM. */
  @ParameterizedTest
  @EnumSource(names = {"HUP", "USR1", "XCPU"})
  void afterASignal(Signal signal) {
    try (Running jfathom = borrow()) {
      signal.sendTo(jfathom.pid());

      assertThat(jfathom.finish().succeeded().stderr()).startsWith("Recorded ");
    }
  }

  @Test
  void afterThreeSignalsAtOnce() {
    try (Running jfathom = borrow()) {
      List.of(Signal.STOP, Signal.HUP, Signal.INT, Signal.TERM, Signal.CONT)
          .forEach(signal -> signal.sendTo(jfathom.pid()));

      assertThat(jfathom.finish().status()).isIn(0, 130);
    }
  }

  @Test
  void afterItsWholeProcessGroupIsKilled() {
    try (Running jfathom =
        Command.jfathomBehind(List.of(Workload.testbed(), "job"), "--precise", target.pid())
            .start()) {
      jfathom.await("the recording", () -> Proc.isSampling(jfathom.pid()));
      assertThat(target.askAndRest()).isEqualTo(unharmed(true));

      Signal.KILL.sendTo(-jfathom.pid());

      target.awaitFlagOff();
    }
  }

  @Test
  void anOrderlyEndLeavesNoGuardBehind() {
    try (Running jfathom = borrow()) {
      ProcessHandle guard = jfathom.child();

      Signal.TERM.sendTo(jfathom.pid());

      jfathom.finish().succeeded();
      jfathom.await("the guard's end", () -> !guard.isAlive());
    }
  }

  @Test
  void afterARefusal() {
    Result result = Command.jfathom("--precise", "-e", "no_such_function", target.pid()).run();

    assertThat(result.refusal(1)).contains("no_such_function");
  }

  @Test
  void afterAProgramExitsWithoutClosingItsRecording(@TempDir Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Careless.java"),
            """
            void main(String[] args) throws Exception {
              dev.jfathom.Recording.ofProcess(Long.parseLong(args[0])).precise(true).start();
              IO.println("recording");
              System.in.read();
              System.exit(0);
            }
            """);
    try (Running careless =
        Command.of(Jdk.current().java(), "-cp", Project.JAR, source, target.pid()).start()) {
      careless.awaitStdout("recording");
      assertThat(target.askAndRest()).isEqualTo(unharmed(true));

      careless.finish().succeeded();
    }
  }

  private static Running borrow() {
    Running jfathom =
        Command.jfathomBehind(List.of("env", "--default-signal"), "--precise", target.pid())
            .start();
    jfathom.await("the recording", () -> Proc.isSampling(jfathom.pid()));
    assertThat(target.askAndRest()).isEqualTo(unharmed(true));
    return jfathom;
  }
}
