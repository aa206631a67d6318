package dev.jfathom.it.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A launched command runs as it would without jfathom. */
class LaunchedCommandTest {
  @TempDir Path folder;

  @Test
  void demoBecomesAFlameGraph() {
    Path demo = Project.ROOT.resolve("examples/Demo.java");

    Result result =
        Command.jfathom(
                "record", "-t", "-f", "p.html", "-f", "p.folded", "--", Jdk.of(11).java(), demo, 1)
            .in(folder)
            .run()
            .succeeded();

    assertThat(result.stdout()).contains("/products/{id}", "archived");
    assertThat(result.stderr())
        .contains("Samples", "Wrote p.html", "Wrote p.folded")
        .doesNotContain("\r");
    assertThat(folder.resolve("p.html")).content().containsIgnoringCase("<!doctype html>");
    assertThat(Collapsed.read(folder.resolve("p.folded")).stacks())
        .anyMatch(stack -> stack.root().startsWith("[log-analyser "));
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("p.html", "p.folded");
  }

  @Test
  void keepsItsStreamsAndStatus() {
    Result result = Command.jfathom("--", "sh", "-c", "cat; echo own >&2; exit 7").run("input\n");

    assertThat(result.status()).isEqualTo(7);
    assertThat(result.stdout()).isEqualTo("input\n");
    assertThat(result.stderr()).startsWith("own\n").contains("Samples");
  }

  @Test
  void getsItsArgumentsUntouched() throws IOException {
    Files.writeString(folder.resolve("file"), "expanded");
    // The shell makes the bytes, so that the test does not depend on its own locale.
    String script =
        "exec \"$0\" -- printf '<%s>' @file '' 'a b' '*' -- --help '\"q\"' \"$(printf"
            + " 'gr\\303\\274n')\"";

    Result result =
        Command.of("sh", "-c", script, Project.LAUNCHER).with("LC_ALL", "C").in(folder).run();

    assertThat(result.stdout()).isEqualTo("<@file><><a b><*><--><--help><\"q\"><gr\u00fcn>");
  }

  @Test
  void getsArgumentsThatAreNotUtf8() {
    String script = "\"$0\" -- printf %s \"$(printf 'a\\374')\" '' | od -An -to1";

    assertThat(Command.of("sh", "-c", script, Project.LAUNCHER).run().stdout())
        .isEqualTo(" 141 374\n");
  }

  @Test
  void getsNoFileOfOursInPlaceOfAClosedStdin() {
    Result result = Command.of("sh", "-c", "\"$0\" -- wc -c <&-", Project.LAUNCHER).run();

    assertThat(result.stdout()).isEqualTo("0\n");
  }

  @Test
  void getsTheCallersOtherDescriptorsAndTheirLimit() {
    String script =
        "ulimit -Sn 200; \"$0\" -- sh -c 'cat $0; ulimit -Sn >&3' <(echo substituted) 3>log";

    Result result = Command.of("bash", "-c", script, Project.LAUNCHER).in(folder).run().succeeded();

    assertThat(result.stdout()).isEqualTo("substituted\n");
    assertThat(folder.resolve("log")).hasContent("200");
  }

  @Test
  void getsTheCallersEnvironment() {
    List<String> caller =
        List.of(
            "env",
            "--unset=LC_ALL",
            "JAVA_HOME=/no/such/jdk",
            "JAVA_TOOL_OPTIONS=-XX:+UseG1GC -Dtwo='a b'",
            "JDK_JAVA_OPTIONS=--no-such-option",
            "_JAVA_OPTIONS=",
            "spring.profiles.active=test");

    Result plain = Command.of(caller, "env", "-0").run().succeeded();
    Result profiled = Command.of(caller, Project.LAUNCHER, "--", "env", "-0").run().succeeded();

    assertThat(variables(profiled)).containsExactlyInAnyOrderElementsOf(variables(plain));
    assertThat(profiled.stderr()).doesNotContain("Picked up");
  }

  @Test
  void getsTheCallersSignalSettingsAndDescriptors() {
    List<String> caller =
        List.of("env", "--default-signal", "--ignore-signal=HUP,INT,QUIT,PIPE,USR2,XFSZ");
    List<String> report =
        List.of("sh", "-c", "grep -E '^Sig(Ign|Blk)' /proc/self/status; ls /proc/self/fd");

    Result plain = Command.of(caller, report).run().succeeded();
    Result profiled = Command.of(caller, Project.LAUNCHER, "--", report).run().succeeded();

    // The JDK leaves glibc's two private signals ignored in what it starts, and jfathom does not.
    assertThat(profiled.stdout()).isEqualTo(plain.stdout().replace("0181001807", "0001001807"));
  }

  @Test
  void outlivesTheDuration() {
    try (Running jfathom = start("-d", "100ms", "--", "sh", "-c", "read line; exit 5")) {
      jfathom.awaitStderr("waiting for the command to exit");
      assertThat(profile()).exists();

      assertThat(jfathom.finish().status()).isEqualTo(5);
    }
  }

  @Test
  void isNotAwaitedAfterASecondTerm() {
    try (Running jfathom = startLoop("trap 'echo got-term' TERM")) {
      List<ProcessHandle> command = jfathom.handle().children().toList();
      try {
        jfathom.signal("TERM");
        jfathom.awaitStdout("got-term");
        jfathom.signal("TERM");
        jfathom.awaitStderr("the command is still running");
      } finally {
        command.forEach(ProcessHandle::destroyForcibly);
      }

      assertThat(jfathom.finish().status()).isEqualTo(130);
      assertThat(profile()).exists();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "HUP"})
  void isPassedSignalsThatOnlyJfathomGot(String signal) {
    try (Running jfathom = startLoop("trap 'exit 9' " + signal)) {
      jfathom.signal(signal);

      assertThat(jfathom.finish().status()).isEqualTo(9);
      assertThat(profile()).exists();
    }
  }

  @Test
  void isRecordedAfterCtrlCUntilItExits() {
    String cleanUp = "i=0; while [ $i -lt 200000 ]; do i=$((i+1)); done; echo cleaned; exit 3";
    try (Running jfathom = startLoop("trap '" + cleanUp + "' INT")) {
      pressCtrlC(jfathom);
      Result result = jfathom.finish();

      assertThat(result.status()).isEqualTo(3);
      assertThat(result.stdout()).isEqualTo("ready\ncleaned\n");
      assertThat(Collapsed.read(profile()).total()).isGreaterThan(20);
    }
  }

  @Test
  void isLeftRunningByASecondCtrlC() {
    String script = "trap '' INT; echo ready; exec sleep 600 >/dev/null 2>&1";
    try (Running jfathom = start("--", "sh", "-c", script)) {
      jfathom.awaitStdout("ready");
      ProcessHandle command = jfathom.child();
      try {
        pressCtrlC(jfathom);
        jfathom.awaitStderr("press Ctrl-C again");
        pressCtrlC(jfathom);
        Result result = jfathom.finish();

        assertThat(result.status()).isEqualTo(130);
        assertThat(result.stderr()).contains("still running, as pid " + command.pid());
        assertThat(command.isAlive()).isTrue();
        assertThat(profile()).exists();
      } finally {
        command.destroyForcibly();
      }
    }
  }

  /** A script's shell ignores INT in what it starts with {@code &}, so the command survives it. */
  @Test
  void isLeftRunningByAnIntInAScriptsBackground() {
    String command = "echo ready; exec sleep 600 >/dev/null 2>&1";
    try (Running script =
        Command.of(
                List.of("sh", "-c", "\"$@\" & wait $!", "sh", Project.LAUNCHER),
                List.of("-f", profile(), "--", "sh", "-c", command))
            .start()) {
      script.awaitStdout("ready");
      ProcessHandle jfathom = script.child();
      ProcessHandle sleep = jfathom.children().findAny().orElseThrow();
      try {
        Command.of("sh", "-c", "kill -s INT $0 $1", sleep.pid(), jfathom.pid()).run().succeeded();

        assertThat(script.finish().status()).isEqualTo(130);
        assertThat(sleep.isAlive()).isTrue();
        assertThat(profile()).exists();
      } finally {
        sleep.destroyForcibly();
      }
    }
  }

  private Path profile() {
    return folder.resolve("p.collapsed");
  }

  /** Starts jfathom in a process group of its own, as a terminal's shell does. */
  private Running start(Object... arguments) {
    return Command.of(
            "env",
            "--default-signal",
            "setsid",
            Project.LAUNCHER,
            "-i",
            "1ms",
            "-f",
            profile(),
            List.of(arguments))
        .start();
  }

  private Running startLoop(String trap) {
    Running jfathom = start("--", "sh", "-c", trap + "; echo ready; while :; do sleep 0.1; done");
    jfathom.awaitStdout("ready");
    return jfathom;
  }

  private static void pressCtrlC(Running groupLeader) {
    Command.of("sh", "-c", "kill -s INT -- -$0", groupLeader.pid()).run().succeeded();
  }

  /** Leaves out those that any shell on the way keeps up to date. */
  private static List<String> variables(Result env) {
    return List.of(env.stdout().split("\0")).stream()
        .filter(variable -> !variable.matches("(?s)(_|SHLVL|PWD|OLDPWD)=.*"))
        .toList();
  }
}
