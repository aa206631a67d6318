package dev.jfathom.it.accuracy;

import static dev.jfathom.it.accuracy.Profiled.assertAtLeast;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stacks are whole in each kind of code that is hard to unwind. */
class LoopsTest {
  private static final List<String> LOOPS =
      List.of(
          "jni",
          "exceptions",
          "handles",
          "numbers",
          "crypto",
          "recursion",
          "signals",
          "deoptimization");
  private static final int FIRST_WITH_FOREIGN_API = 22;

  /** For some loops, a frame whose presence shows that the intended code was exercised. */
  private static final Map<String, String> EVIDENCE =
      Map.of("jni", "call_stub", "signals", "spin_in_handler", "upcalls", "qsort.*");

  private static Path library;

  @BeforeAll
  static void buildLibrary(@TempDir Path folder) {
    library = Workload.buildLibrary("loops", folder);
  }

  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void byDefault(Jdk jdk) {
    check(jdk, List.of());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-Xint",
        "-XX:-Inline",
        "-XX:TieredStopAtLevel=1 -XX:-UseCompressedOops",
        "-XX:-TieredCompilation -XX:+PreserveFramePointer",
        "-XX:+UseCompactObjectHeaders -XX:+UseZGC"
      })
  @Tag("slow")
  void withFlags(String flags) {
    check(Jdk.current(), List.of(flags.split(" ")));
  }

  private static void check(Jdk jdk, List<String> flags) {
    List<String> loops = new ArrayList<>(LOOPS);
    if (jdk.release() >= FIRST_WITH_FOREIGN_API) {
      loops.addAll(List.of("downcalls", "upcalls"));
    }
    Profiled profile;
    try (Running target = Workload.start(jdk, flags, "Loops", 0.4, library, loops)) {
      profile = Profiled.whole(target, "-i", "400us");
    }

    for (String loop : loops) {
      Collapsed stacks = profile.thread(loop);
      assertAtLeast(stacks, Profiled::isComplete, 0.995);
      Collapsed inJava = stacks.where(s -> Profiled.isComplete(s) && s.hasMatch("Loops.*"));
      assertAtLeast(inJava, stack -> stack.root().equals("Loops$Runner.run"), 1);
      assertThat(stacks.share(stack -> stack.hasMatch(EVIDENCE.getOrDefault(loop, "Loops.runFor"))))
          .as("%s: %s", loop, stacks)
          .isPositive();
    }
  }
}
