package dev.jfathom.it.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Cores;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.SystemCalls;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the programs in {@code examples} against the jar, and runs them as the docs say. */
class ExamplesTest {
  @TempDir static Path classes;
  @TempDir Path folder;

  @BeforeAll
  static void compile() throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-Werror", "-proc:none"));
    arguments.addAll(List.of("-cp", Project.JAR.toString(), "-d", classes.toString()));
    try (Stream<Path> files = Files.list(Project.ROOT.resolve("examples"))) {
      files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(arguments::add);
    }
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, arguments.toArray(String[]::new))).isZero();
  }

  @Test
  void readAnotherProcess() {
    try (Running waits = Workload.start(Jdk.all().getFirst(), List.of(), "Waits", 600)) {
      assertThat(run(List.of(), "PrintThreads", waits.pid()))
          .containsSubsequence("HotSpot", "\"sleeper\"", "at Waits.sleep(Waits.java:")
          .containsSubsequence("\"spinner\"", "at Waits.spin(Waits.java");
      assertThat(run(List.of(), "FindBusyLine", waits.pid(), "spinner").lines())
          .hasSize(5)
          .allMatch(line -> line.matches("Waits\\.spin\\(.*\\) (INTERPRETED|BASELINE|OPTIMIZED)"));
    }
  }

  @Test
  void walkItselfWithNoRights() {
    List<?> confined =
        Stream.of(SystemCalls.PTRACE, SystemCalls.PERF_EVENT_OPEN, SystemCalls.PROCESS_VM_READV)
            .map(call -> List.of(Workload.testbed(), "ban", call))
            .toList();

    assertThat(run(confined, "WalkSelf"))
        .containsSubsequence(
            "COMPLETE",
            "JAVA   WalkSelf$Lazy.<clinit>(WalkSelf.java:",
            "VM ",
            "JAVA   WalkSelf.main(WalkSelf.java:",
            "NATIVE ",
            "(libjli.so)");
  }

  @Test
  void readACrash() throws IOException {
    Path core = Cores.ofCrash(Jdk.current(), "poke", folder);

    assertThat(run(List.of(), "ExplainCore", core))
        .startsWith("SIGSEGV at address 0x1234")
        .containsSubsequence("\"crasher\"", "at abort", "at store_at", "at Crash.run(Crash.java:");
    assertThat(run(List.of(), "WalkFromRegisters", core, folder.resolve("hs_err.log")))
        .contains("\"crasher\"\n\tat store_at (libcrash.so)\n\tat Java_Crash_poke")
        .contains("at Crash.run(Crash.java:")
        .doesNotContain("[incomplete", "[guessed");
  }

  @Test
  void profileItself() {
    Path file = folder.resolve("profile.collapsed");

    assertThat(run(List.of(), "ProfileSelf", file)).contains("BigInteger", "Wrote " + file);
    assertThat(file).content().contains("ProfileSelf.main;ProfileSelf.factorial;");
  }

  private static String run(List<?> wrapper, String example, Object... arguments) {
    List<String> flags = List.of("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1");
    Result result =
        Command.of(
                wrapper,
                Jdk.current().java(),
                flags,
                "-cp",
                Project.JAR + ":" + classes,
                example,
                List.of(arguments))
            .run()
            .succeeded();
    assertThat(result.stderr()).isEmpty();
    return result.stdout();
  }
}
