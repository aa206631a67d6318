package dev.jfathom.it.accuracy;

import static dev.jfathom.it.accuracy.Profiled.assertAtLeast;
import static dev.jfathom.it.harness.JvmFlags.SEALED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Collapsed.Stack;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A sample has the name that its thread had then, or says that the name is not known. */
class RenamingTest {
  private static final int REQUESTS = 6;
  private static final int MILLIS_PER_REQUEST = 30;

  @TempDir Path folder;

  @Test
  void inCpuSamples() {
    assertNamed(stacksOf(record(Jdk.current(), "-i", "2ms"), "cpu"));
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"8, perf", "8, stop", "25, stop"})
  void onEachEngine(int release, String engine) {
    assertNamed(stacksOf(record(Jdk.of(release), "-i", "2ms", "--engine", engine), "cpu"));
  }

  @Tag("slow")
  @Test
  void inTheOtherEvents() {
    Path stored = record(Jdk.current(), "--wall", "5ms", "--lock", "5ms", "--alloc", "64k");

    Collapsed wall = stacksOf(stored, "wall");
    assertNamed(wall);
    assertThat(wall.thread("an idle thread: early").total()).isPositive();
    assertThat(wall.thread("an idle thread: late").total()).isPositive();
    assertNamed(stacksOf(stored, "lock"));
    assertNamed(stacksOf(stored, "alloc"));
  }

  private static void assertNamed(Collapsed stacks) {
    Collapsed requests = stacks.under("Renames.handle");
    Collapsed named =
        requests.where(
            stack -> !stack.root().matches("\\[(\\[being renamed]|.{15}\\.\\.\\.) tid=.*"));
    assertAtLeast(named, RenamingTest::hasTheNameOfItsRequest, 0.995);
    // How many names are missed depends on how long jfathom waits for a CPU.
    for (String thread : List.of("the main thread", "a worker thread")) {
      assertThat(named.stacks().stream().map(Stack::root).distinct())
          .as("names of %s in %s", thread, requests)
          .filteredOn(root -> root.startsWith("[" + thread + ": request "))
          .hasSizeGreaterThan(2);
    }
  }

  private static boolean hasTheNameOfItsRequest(Stack stack) {
    return Stream.of("red", "green", "blue")
        .anyMatch(colour -> stack.has("Renames." + colour) && stack.root().contains(colour));
  }

  private Path record(Jdk jdk, Object... options) {
    Path stored = folder.resolve("renames.jfr");
    try (Running target = Workload.start(jdk, SEALED, "Renames", REQUESTS, MILLIS_PER_REQUEST);
        Running jfathom =
            Command.jfathomBehind(Profiled.URGENT, List.of(options), "-f", stored, target.pid())
                .start()) {
      jfathom.await("the recording", () -> Proc.isSampling(jfathom.pid()));
      target.type("\n");
      target.awaitStdout("done\n");
      jfathom.signal("TERM");
      jfathom.finish().succeeded();
    }
    return stored;
  }

  private static Collapsed stacksOf(Path stored, String event) {
    return Collapsed.parse(
        Command.jfathom("convert", stored, "-e", event, "-t", "-o", "collapsed")
            .run()
            .succeeded()
            .stdout());
  }
}
