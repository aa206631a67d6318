package dev.jfathom.it.runtimes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.runtime.RuntimeProvider;
import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A new runtime needs only its own classes on the class path, and a program needs no runtime. */
class RuntimesTest {
  /** As for Java, what called the runtime's first frame is left out. */
  private static final String STACK = "Toy::outer;Toy::inner;toy_work ";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"perf", "stop"})
  void aToyRuntimeIsRecordedAndStored(String engine) throws IOException {
    Path stored = folder.resolve("toy.jfr");
    try (Running toy = Workload.start(Command.of(toy()))) {
      Result run = withToy("--engine", engine, "-d", 0.5, "-i", "2ms", "-f", stored, toy.pid());

      assertThat(run.stderr()).contains("Toy 1.0", "100% complete");
    }

    // A jfathom that does not know the toy reads the file.
    String stacks =
        Command.jfathom("convert", stored, "-o", "collapsed").run().succeeded().stdout();
    assertThat(stacks).startsWith(STACK);
  }

  @Test
  void aToyRuntimeIsDetectedWhenALaunchedProgramLoadsIt() throws IOException {
    Result run =
        withToy(
            "-o",
            "collapsed",
            "-f",
            "-",
            "--",
            "sh",
            "-c",
            "ulimit -t 1; \"$@\"; true",
            "sh",
            toy());

    assertThat(run.stdout()).contains("\n" + STACK);
  }

  @Test
  void aToyRuntimeIsListedAndDumped() throws IOException {
    try (Running toy = Workload.start(Command.of(toy()))) {
      assertThat(withToy("ps").stdout()).containsPattern(toy.pid() + " .* Toy 1\\.0 ");
      assertThat(withToy("dump", toy.pid()).stdout())
          .containsSubsequence("Toy::inner", "Toy::outer")
          .doesNotContain("toy_run");
      assertThat(withToy("dump", "--full-stack", toy.pid()).stdout())
          .containsSubsequence("Toy 1.0", "Toy::inner", "Toy::outer", "toy_run", "main")
          .doesNotContain("[incomplete", "[guessed");
    }
  }

  @Test
  void withoutItsProviderTheToysFramesAreMarked() {
    try (Running toy = Workload.start(Command.of(toy()))) {
      Result run = Command.jfathom("-d", 0.3, "-o", "collapsed", toy.pid()).run().succeeded();

      assertThat(Collapsed.parse(run.stdout()).under("toy_work").stacks())
          .isNotEmpty()
          .allMatch(stack -> stack.root().startsWith("["));
    }
  }

  @Test
  void aProgramWithNoRuntimeIsAnOrdinaryTarget() {
    try (Running plain = Workload.start(Command.of(Workload.program("toy")))) {
      Result record = Command.jfathom("-d", 0.3, plain.pid()).run().succeeded();
      Result top = Command.jfathom("top", "-d", 1, plain.pid()).run().succeeded();
      Result dump = Command.jfathom("dump", plain.pid()).run().succeeded();

      for (Result result : List.of(record, top, dump)) {
        assertThat(result.stdout()).contains("plain_work");
        assertThat(result.stdout() + result.stderr()).doesNotContain("JVM", "Java", "[incomplete");
      }
    }
  }

  private List<Path> toy() {
    Machine.require(System.getProperty("os.arch").equals("amd64"), "x86-64");
    return List.of(Workload.program("toy"), Workload.buildLibrary("toyvm", folder));
  }

  /** Runs the packaged jar with the toy's provider beside it. */
  private Result withToy(Object... arguments) throws IOException {
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.writeString(
        services.resolve(RuntimeProvider.class.getName()), ToyRuntime.class.getName());
    String classPath = Project.JAR + ":" + Project.BUILD.resolve("test-classes") + ":" + folder;
    return Command.of(
            Jdk.current().java(),
            "--enable-native-access=ALL-UNNAMED",
            "@" + Project.ROOT.resolve("scripts/jvm.options"),
            "-cp",
            classPath,
            "dev.jfathom.cli.Main",
            List.of(arguments))
        .run()
        .succeeded();
  }
}
