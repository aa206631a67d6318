package dev.jfathom.it.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares real recordings of {@code Job}: as it is, slower throughout, and faster in one step. */
class DiffTest {
  @TempDir static Path folder;

  @BeforeAll
  static void recordAll() {
    record("base", 0.1, 0.1, 0.1);
    record("slower", 0.25, 0.25, 0.25);
    record("faster", 0.1, 0.02, 0.1);
  }

  @Test
  void aProgramThatGotSlowerThroughoutFailsTheBuild() {
    Result diff = diff("base.jfr", "slower.jfr", "-f", "-", "-f", "diff.html", "--fail-above", 5);

    assertThat(diff.stdout())
        .contains("time per run", "grew      Job.parse", "grew      Job.render")
        .doesNotContain("shrank");
    assertThat(diff.stderr()).contains("Job.", "--fail-above 5");
    assertThat(diff.status()).isEqualTo(3);
    assertThat(folder.resolve("diff.html")).content(UTF_8).contains("Job.parse", "time per run");
    assertThat(diff("base.collapsed", "slower.collapsed", "--fail-above", 5).status()).isEqualTo(3);
  }

  @Test
  void aProgramThatGotFasterPassesAlthoughSharesGrew() {
    assertThat(diff("base.jfr", "faster.jfr", "--fail-above", 0).succeeded().stdout())
        .contains("shrank    Job.render")
        .doesNotContain("grew");
  }

  @Test
  void moreWorkOrAHigherLimitPasses() {
    diff("base.jfr", "slower.jfr", "--fail-above", 5, "--work", "100,250").succeeded();
    diff("base.jfr", "slower.jfr", "--fail-above=1000%").succeeded();
  }

  @Test
  void theTwoCountsOfOneFileAreCompared() throws IOException {
    Files.writeString(folder.resolve("two.folded"), "a;b 300 900\na;c 300 300\n");

    assertThat(diff("two.folded").succeeded().stdout())
        .contains("grew      b")
        .doesNotContain(" c\n");
  }

  @Test
  void otherFailuresHaveOtherStatuses() {
    assertThat(diff("base.jfr", "missing", "--fail-above", 5).refusal(1))
        .contains("cannot read missing");
    assertThat(diff("base.jfr", "base.jfr", "--fail-above", "NaN").refusal(2))
        .contains("--fail-above");
  }

  @Test
  void aComparisonThatDoesNotFitInMemoryEndsInOneLine() throws IOException {
    // Each file fits, but not the tables that compare them.
    String tail = ";f".repeat(100) + " 1\n";
    Files.writeString(
        folder.resolve("wide.folded"),
        IntStream.range(0, 3000).mapToObj(root -> "m" + root + tail).collect(Collectors.joining()));
    Result diff =
        Command.of(
                Jdk.current().java(),
                "-Xmx32m",
                "-XX:+UseSerialGC",
                "-jar",
                Project.JAR,
                "diff",
                "wide.folded",
                "wide.folded")
            .in(folder)
            .run();

    assertThat(diff.refusal(1)).contains("the comparison does not fit in memory");
  }

  private static void record(String name, Object... factors) {
    List<String> job = Jdk.current().command(List.of(), "Job", factors);
    Command.jfathom("-i", "250us", "-f", name + ".jfr", "-f", name + ".collapsed", "--", job)
        .in(folder)
        .run()
        .succeeded();
  }

  private static Result diff(Object... arguments) {
    return Command.jfathom("diff", List.of(arguments)).in(folder).run();
  }
}
