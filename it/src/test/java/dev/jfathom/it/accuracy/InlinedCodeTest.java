package dev.jfathom.it.accuracy;

import static dev.jfathom.it.accuracy.Profiled.assertAtLeast;
import static dev.jfathom.it.harness.JvmFlags.SEALED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Collapsed.Stack;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Without DebugNonSafepoints, time in an inlined method is not shown as another method's own. */
class InlinedCodeTest {
  private static final String MARKER = "[inlined code]";

  /** A thread waits for each compilation, so a program that has warmed up runs its final code. */
  private static final List<String> WARM = Command.words(SEALED, "-Xbatch");

  static boolean isInLeaf(Stack stack) {
    return stack.has(
        "Inlined.loop", "Inlined.level1", "Inlined.level2", "Inlined.level3", "Inlined.leaf");
  }

  /** The marker need not be the leaf: kernel frames are above it while an interrupt is handled. */
  private static boolean isMarked(Stack stack) {
    return stack.has(MARKER);
  }

  @Test
  void theMarkerAndItsMethodsAreInEveryOutput(@TempDir Path folder) {
    Path file = folder.resolve("inlined.jfr");
    try (Running target = Workload.start(Jdk.current(), WARM, "Inlined", 600)) {
      String closing = record(target, "-f", file).stderr();
      assertThat(closing).containsPattern("% with \\[inlined code]").contains("--precise");
    }

    assertAtLeast(
        Collapsed.parse(convert(file, "collapsed")).under("Inlined.runFor"),
        InlinedCodeTest::isMarked,
        0.95);
    assertThat(convert(file, "summary"))
        .containsPattern(
            "method\n.* Inlined\\.\\w+ \\[inlined code]\n +its own code, or .*Inlined\\.level1,"
                + " Inlined\\.level2, Inlined\\.level3, Inlined\\.leaf");
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void noEnclosingMethodGetsTheLeafsTime(Jdk jdk) {
    try (Running target =
        Workload.start(jdk, Command.words(WARM, "-XX:+UseG1GC"), "Inlined", 600)) {
      assertAtLeast(main(target), InlinedCodeTest::isMarked, 0.95);
    }
  }

  /** Split's kernel calls nothing. Its loop has many lines, and no line is known. */
  @Tag("slow")
  @Test
  void aMethodWithNothingInlinedIsNotMarkedAndHasNoGuessedLine() {
    try (Running target = Workload.start(Jdk.current(), WARM, "Split", 600)) {
      Collapsed main = main(target, "--lines");

      assertAtLeast(main, stack -> stack.has("Split.kernel") && !isMarked(stack), 0.95);
    }
  }

  @Tag("slow")
  @Test
  void aDumpHasTheMarker() {
    try (Running target = Workload.start(Jdk.current(), WARM, "Inlined", 600)) {
      // A dump may catch the thread in one of the few instructions outside the inlined code.
      target.await(
          "a dump with the marker",
          () ->
              Command.jfathom("dump", target.pid())
                  .run()
                  .succeeded()
                  .stdout()
                  .matches("(?s).*\t\\[inlined code] perhaps [^\n]*Inlined.leaf\n\tat Inlined.*"));
    }
  }

  @Tag("slow")
  @Test
  void codeFromBeforeTheFlagWasSwitchedOnStaysMarked() {
    try (Running target = Workload.start(Jdk.current(), WARM, "Inlined", 600)) {
      assertAtLeast(main(target, "--precise"), InlinedCodeTest::isMarked, 0.95);
    }
  }

  @Tag("slow")
  @Test
  void codeFromWhileTheFlagWasOnStaysExact() {
    try (Running target = Command.of(Jdk.current().command(WARM, "Inlined", 600, "wait")).start()) {
      target.awaitStdout("waiting\n");
      try (Running precise = Profiled.begin(target, "--precise")) {
        target.type("\n");
        target.awaitStdout("ready\n");
        precise.signal("TERM");
        precise.finish().succeeded();
      }

      assertAtLeast(main(target), InlinedCodeTest::isInLeaf, 0.95);
    }
  }

  private static Collapsed main(Running target, Object... options) {
    return Profiled.of(record(target, "-t", "-o", "collapsed", List.of(options))).thread("main");
  }

  /** Records some hundreds of samples, however busy the host is. */
  private static Result record(Running target, Object... options) {
    try (Running jfathom = Command.jfathom("-i", "500us", List.of(options), target.pid()).start()) {
      jfathom.await("the recording", () -> Proc.isRecording(jfathom.pid()));
      target.awaitWork(target.pid(), Duration.ofMillis(200));
      jfathom.signal("TERM");
      return jfathom.finish().succeeded();
    }
  }

  private static String convert(Path file, String format) {
    return Command.jfathom("convert", file, "-o", format, "-f", "-").run().succeeded().stdout();
  }
}
