package dev.jfathom.it.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares real recordings of a program whose split goes from 60/30/10 to 40/50/10. */
class DiffTest {
  /** Leaves out the compilers, whose share depends on how busy the machine is. */
  private static final String ONLY_THE_SPLIT = "--include=Split.kernel";

  @TempDir static Path folder;

  @BeforeAll
  static void recordBoth() {
    try (Running target = Workload.start(Jdk.current(), List.of(), "Shares", 1)) {
      record(target, "before.collapsed", 60, 30, 10);
      record(target, "after.collapsed", 40, 50, 10);
    }
  }

  @Test
  void findsTheShiftAndFailsTheBuild() {
    List<String> outputs = List.of("-f", "-", "-f", "diff.html");
    Result diff =
        diff("before.collapsed", "after.collapsed", ONLY_THE_SPLIT, outputs, "--fail-above", 5);

    assertThat(diff.stdout()).contains("grew      Shares$Check.run", "shrank    Shares$Parse.run");
    assertThat(diff.stderr()).contains("Shares$Check.run", "--fail-above 5");
    assertThat(diff.status()).isEqualTo(3);
    assertThat(folder.resolve("diff.html"))
        .content(UTF_8)
        .containsIgnoringCase("<!doctype html>")
        .contains("Shares$Check.run");
  }

  @Test
  void passesBelowTheLimit() {
    diff("before.collapsed", "after.collapsed", ONLY_THE_SPLIT, "--fail-above=50%").succeeded();
  }

  @Test
  void otherFailuresHaveOtherStatuses() {
    assertThat(diff("before.collapsed", "missing", "--fail-above", 5).refusal(1))
        .contains("cannot read missing");
    assertThat(diff("before.collapsed", "after.collapsed", "--fail-above", "NaN").refusal(2))
        .contains("--fail-above");
  }

  private static void record(Running target, String file, int parse, int check, int store) {
    try (Running jfathom =
        Command.jfathom("-i", "500us", "-f", file, target.pid()).in(folder).start()) {
      jfathom.await("the recording", () -> Proc.isRecording(jfathom.pid()));
      target.type(parse + " " + check + " " + store + "\n");
      target.awaitStdout("done " + parse + "\n");
      jfathom.signal("TERM");
      jfathom.finish().succeeded();
    }
  }

  private static Result diff(Object... arguments) {
    return Command.jfathom("diff", List.of(arguments)).in(folder).run();
  }
}
