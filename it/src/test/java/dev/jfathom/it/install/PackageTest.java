package dev.jfathom.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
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
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked elsewhere, read-only, behind a symlink and with no Java on the path. */
@Tag("slow")
class PackageTest {
  private static final List<String> ON_THE_PATH = List.of("bash", "readlink");

  @TempDir static Path folder;
  private static Path home;
  private static Path bin;
  private static Running target;

  @BeforeAll
  static void unpack() throws IOException {
    String archive =
        output(
            Command.of(Project.ROOT.resolve("scripts/package"), Project.JAR.getParent(), folder));
    home = Files.createDirectory(folder.resolve("another place"));
    output(Command.of("tar", "-xzf", archive, "-C", home, "--strip-components=1"));
    output(Command.of("chmod", "-R", "a-w", home));
    bin = Files.createDirectory(folder.resolve("bin"));
    Files.createSymbolicLink(bin.resolve("jfathom"), Path.of("../another place/bin/jfathom"));
    for (String program : ON_THE_PATH) {
      Files.createSymbolicLink(bin.resolve(program), find(program));
    }
    target = Workload.start(Jdk.current(), List.of(), "Waits", 0);
  }

  @AfterAll
  static void endTarget() {
    target.close();
  }

  @Test
  void runsEveryCommand() {
    runEveryCommand(confined(), bin.resolve("jfathom"));
  }

  @Test
  void soDoesTheJar() {
    runEveryCommand(List.of(Jdk.current().java(), "-jar"), Project.JAR);
  }

  @Test
  void theCacheServesAfterTheMove() {
    try (Running jfathom = Command.of(confined(), "jfathom", target.pid()).start()) {
      jfathom.await("the recording", () -> Proc.isRecording(jfathom.pid()));

      assertThat(Path.of("/proc/" + jfathom.pid() + "/maps"))
          .content()
          .contains(home + "/lib/runtime/lib/server/libjvm.so", home + "/lib/jfathom-record.aot");
    }
  }

  @Test
  void optionsForJavaReachOnlyALaunchedCommand() {
    String fatal = "-XX:NoSuchOption";
    List<String> variables = List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");
    List<String> settings = variables.stream().map(name -> name + "=" + fatal).toList();

    Result result = Command.of(confined(), settings, "jfathom", "--", find("env")).run();

    assertThat(result.succeeded().stdout().lines()).containsAll(settings);
    assertThat(result.stderr()).contains("Recorded env").doesNotContain("Picked up");
  }

  @Test
  void topDrawsInATerminal() {
    Machine.requireProgram("script");
    String top = "stty rows 24 cols 100; PATH=\"$0\" jfathom top -d 2 $1";
    String inShell = "sh -c '%s' '%s' %d".formatted(top, bin, target.pid());
    try (Running terminal =
        Command.of("script", "-qec", inShell, "/dev/null").with("TERM", "xterm").start()) {
      terminal.awaitStdout("Waits.spin");

      assertThat(terminal.stdout()).contains("\033[?1049h").doesNotContain("Exception");
    }
  }

  @Test
  void bashCompletesCommandsAndFlags() {
    assertThat(completions("jfathom du")).containsExactly("dump");
    assertThat(completions("jfathom --pre")).containsExactly("--precise");
    assertThat(completions("jfathom dump --sys")).containsExactly("--sysroot");
  }

  @Test
  void theManPageHasEveryCommand() {
    Machine.requireProgram("groff");
    Path page = home.resolve("share/man/man1/jfathom.1");

    Result typeset = Command.of("groff", "-man", "-Tascii", "-P-cbou", "-ww", page).run();

    assertThat(typeset.succeeded().stderr()).isEmpty();
    assertThat(typeset.stdout())
        .contains("JFATHOM RECORD", "JFATHOM DUMP", "JFATHOM DIFF", "-d, --duration TIME");
  }

  private static void runEveryCommand(List<?> before, Path program) {
    List<Object> jfathom = List.of(before, program);
    Path stored = folder.resolve(program.getFileName() + ".jfr");
    Path page = folder.resolve(program.getFileName() + ".html");
    int pid = target.pid();

    assertThat(output(Command.of(jfathom, "ps"))).containsPattern(pid + " .*Waits");
    assertThat(output(Command.of(jfathom, "list"))).contains("\nwall ");
    assertThat(output(Command.of(jfathom, "dump", pid))).contains("at Waits.park(");
    assertThat(output(Command.of(jfathom, "dump", "--json", pid))).contains("\"parker\"");
    assertThat(output(Command.of(jfathom, "top", "-d", 1, pid))).contains("Waits.spin");
    output(Command.of(jfathom, "-d", 1, "-i", "2ms", "-f", stored, "-f", page, pid));
    assertThat(page).content().contains("Waits.spin");
    String stacks = output(Command.of(jfathom, "convert", stored, "-o", "collapsed"));
    assertThat(Collapsed.parse(stacks).under("Waits.spin").total()).isPositive();
    for (String extension : List.of(".pb.gz", ".otlp", ".speedscope.json")) {
      output(Command.of(jfathom, "convert", stored, "-f", stored + extension));
      assertThat(Path.of(stored + extension)).isNotEmptyFile();
    }
    assertThat(output(Command.of(jfathom, "diff", stored, stored))).containsIgnoringCase("no ");
  }

  /** Root may write to any file, unless it gives that right up. */
  private static List<?> confined() {
    Machine.requireProgram("setpriv");
    List<String> path = List.of("env", "-u", "JAVA_HOME", "PATH=" + bin);
    return Machine.IS_ROOT ? List.of("setpriv", "--bounding-set=-dac_override", path) : path;
  }

  private static List<String> completions(String line) {
    String script =
        """
        source "$0"; COMP_LINE=$1; read -ra COMP_WORDS <<<"$1"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_jfathom; printf '%s\\n' "${COMPREPLY[@]}"
        """;
    Path file = home.resolve("share/bash-completion/completions/jfathom");
    return output(Command.of("bash", "-c", script, file, line)).lines().toList();
  }

  private static Path find(String program) {
    return Path.of(output(Command.of("sh", "-c", "command -v $0", program)));
  }

  private static String output(Command command) {
    return command.run().succeeded().stdout().strip();
  }
}
