package dev.jfathom.it.life;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A recording that ended before its program ran replaces no file. Every other recording does. */
class FalseStartsTest {
  private static final String EARLIER = "an earlier profile";

  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void writeEarlierFile() throws IOException {
    file = Files.writeString(folder.resolve("p.collapsed"), EARLIER);
  }

  @Test
  void aJvmThatFindsNoMainClass() {
    assertFailsToStart(Jdk.current(), "NoSuchClass");
  }

  @ParameterizedTest
  @Tag("slow")
  @MethodSource(Jdk.LONG_TERM)
  void aJvmThatRefusesItsArguments(Jdk jdk) {
    assertFailsToStart(jdk, "-Xnonsense");
    assertFailsToStart(jdk, "-jar", "no-such.jar");
  }

  @Test
  @Tag("slow")
  void aSourceFileThatDoesNotCompile(@TempDir Path sources) throws IOException {
    assertFailsToStart(Jdk.current(), Files.writeString(sources.resolve("Bad.java"), "class {"));
  }

  @Test
  @Tag("slow")
  void aProgramThatFailsAfterSomeWorkIsAResult(@TempDir Path sources) throws IOException {
    String text =
        """
        void main() {
          var clock = java.lang.management.ManagementFactory.getThreadMXBean();
          long end = clock.getCurrentThreadCpuTime() + 100_000_000;
          while (clock.getCurrentThreadCpuTime() < end) {}
          System.exit(3);
        }
        """;
    Result result = launch(Jdk.current(), Files.writeString(sources.resolve("Fails.java"), text));

    assertThat(result.status()).isEqualTo(3);
    assertThat(result.stderr()).doesNotContain("The command failed with status");
    assertThat(Collapsed.read(file).under("Fails.main").total()).isPositive();
  }

  /** On a busy host the exit can come so late that the recording counts as one that began. */
  @Test
  void aTargetThatExitsBeforeItsFirstSample() {
    try (Running target = startIdle();
        Running jfathom = Command.jfathom("-i", "10s", "-f", file, target.pid()).start()) {
      jfathom.await("the recording", () -> Proc.isSampling(jfathom.pid()));
      target.handle().destroyForcibly();

      Result result = jfathom.finish();
      assertThat(result.status()).as("%s", result).isEqualTo(1);
      assertThat(result.stderr()).containsPattern("process \\d+ (exited before|has exited)");
      assertIsLeftAlone();
    }
  }

  @Test
  @Tag("slow")
  void anIdleTargetIsAResult() {
    try (Running target = startIdle()) {
      Command.jfathom("-d", "100ms", "-f", file, target.pid()).run().succeeded();

      assertThat(file).isEmptyFile();
    }
  }

  private void assertFailsToStart(Jdk jdk, Object... arguments) {
    Result result = launch(jdk, arguments);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.stderr())
        .contains(
            "The command failed with status 1 before any of its own code",
            file + " was left as it was")
        .doesNotContain("idle", "Wrote");
    assertIsLeftAlone();
  }

  private void assertIsLeftAlone() {
    assertThat(file).hasContent(EARLIER);
    assertThat(folder.toFile().list()).hasSize(1);
  }

  private Result launch(Jdk jdk, Object... arguments) {
    return Command.jfathom("-i", "1ms", "-f", file, "--", jdk.java(), List.of(arguments)).run();
  }

  private static Running startIdle() {
    Running shell = Workload.start(Command.of("sh", "-c", "echo ready; read x"));
    shell.await("its wait", () -> Proc.threadStates(shell.pid()).equals("S"));
    return shell;
  }
}
