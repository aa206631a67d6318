package dev.jfathom.it.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jars;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command line on a JVM that is already running. */
class AttachTest {
  /** No other process on the machine can go by this name. */
  private static final String NAME = "split-" + UUID.randomUUID() + ".jar";

  private static Path jar;
  private static Running target;

  @TempDir Path folder;

  @BeforeAll
  static void startTarget(@TempDir Path home) throws IOException {
    jar =
        Jars.ofManifest(
            home.resolve(NAME),
            Map.of("Main-Class", "Split", "Class-Path", Project.WORKLOADS.toUri().toString()));
    target = startJar();
    target.awaitStdout("ready");
  }

  @AfterAll
  static void killTarget() {
    target.close();
  }

  @Test
  void byPidPrintsTheResultOnStdoutAndTheRestOnStderr() {
    Result result = Command.jfathom("-d", "0.5", "-o", "collapsed", target.pid()).run().succeeded();

    assertThat(Collapsed.parse(result.stdout()).total()).isPositive();
    assertThat(result.stderr()).startsWith("Recorded ").doesNotContain("\r");
  }

  @Test
  void aShellsPidLeadsToThatOfItsJvm() {
    List<String> java = Jdk.current().command(List.of(), "Waits", 0);
    try (Running shell = Workload.start(Command.of("sh", "-c", "\"$@\"; true", "sh", java))) {
      Result result = Command.jfathom("-d", "200ms", shell.pid()).run().succeeded();

      assertThat(result.stderr()).contains("is not a JVM", "give pid " + shell.child().pid());
    }
  }

  @Test
  void byName() {
    Result result = Command.jfathom("record", "-d", "200ms", NAME).run().succeeded();

    assertThat(result.stdout()).startsWith(NAME);
    assertThat(result.stderr()).contains("pid " + target.pid());
  }

  @Test
  void ambiguousNameListsTheCandidates() {
    try (Running twin = startJar()) {
      twin.awaitStdout("ready");

      Result result = Command.jfathom("-d", 1, NAME).run();

      assertThat(result.refusal(1)).contains("" + target.pid(), "" + twin.pid());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT", "TERM", "HUP"})
  void signalEndsTheRecordingAndWritesIt(String signal) {
    try (Running jfathom = startRecording("-f", folder.resolve("p.txt"))) {
      jfathom.signal(signal);
      jfathom.finish().succeeded();
    }
    assertThat(folder.resolve("p.txt")).content().startsWith(NAME);
    assertThat(target.handle().isAlive()).isTrue();
  }

  @Test
  void intEndsARecordingInAScriptsBackground() {
    Path file = folder.resolve("p.txt");
    try (Running script =
        Command.of(
                "sh",
                "-c",
                "\"$@\" & echo started; wait $!",
                "sh",
                Project.LAUNCHER,
                "-f",
                file,
                target.pid())
            .start()) {
      script.awaitStdout("started");
      long jfathom = script.child().pid();
      script.await("the recording", () -> Proc.isSampling(jfathom));
      Command.of("sh", "-c", "kill -s INT $0", jfathom).run().succeeded();
      script.finish().succeeded();
    }
    assertThat(file).content().startsWith(NAME);
  }

  @Test
  void killedRecordingKeepsTheExistingFile() throws IOException {
    Path file = Files.writeString(folder.resolve("p.html"), "earlier");

    startRecording("-f", file).close();

    assertThat(file).hasContent("earlier");
  }

  @Test
  void failingOutputDoesNotLoseTheOthers() {
    Path file = folder.resolve("p.txt");

    Result result = Command.jfathom("-d", "0.2", "-f", "/dev/full", "-f", file, target.pid()).run();

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.stderr()).contains("cannot write /dev/full", "Wrote " + file);
    assertThat(file).content().startsWith(NAME);
  }

  @Test
  void terminalShowsProgressAndTakesCtrlC() {
    Machine.requireProgram("script");
    String line = "exec \"$LAUNCHER\" -f /dev/null " + target.pid();
    try (Running terminal =
        Command.of("env", "--default-signal", "script", "-qec", line, "/dev/null")
            .with("LAUNCHER", Project.LAUNCHER)
            .with("SHELL", "/bin/sh")
            .start()) {
      terminal.awaitStdout("\rRecording " + target.pid() + ": 1 s");
      terminal.type("\003");
      terminal.awaitStdout("Wrote");

      assertThat(terminal.finish().succeeded().stdout()).containsPattern("\r +\rRecorded ");
    }
  }

  @Test
  void anotherUserIsToldWhichRightsAreNeeded() {
    List<String> nobody = Machine.asUser(Machine.NOBODY);
    Command.of("cp", "-R", Project.LAUNCHER, Project.ROOT.resolve("scripts"), Project.JAR, folder)
        .run()
        .succeeded();
    Command.of("chmod", "-R", "a+rX", folder).run().succeeded();

    Result result =
        Command.of(nobody, "./jfathom", "-d", 1, target.pid())
            .with("JFATHOM_JAR", "jfathom.jar")
            .in(folder)
            .run();

    assertThat(result.refusal(1)).contains("" + target.pid(), "CAP_SYS_PTRACE");
  }

  private static Running startJar() {
    return Command.of(Jdk.current().java(), "-jar", jar, 600).start();
  }

  private static Running startRecording(Object... options) {
    Running jfathom =
        Command.of("env", "--default-signal", Project.LAUNCHER, List.of(options), target.pid())
            .start();
    jfathom.await("the recording", () -> Proc.isRecording(jfathom.pid()));
    return jfathom;
  }
}
