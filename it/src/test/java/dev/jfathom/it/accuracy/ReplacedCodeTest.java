package dev.jfathom.it.accuracy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.StrippedJdk;
import dev.jfathom.it.harness.Workload;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A sample in code that was freed before the walk is marked, and not named after the new code. */
class ReplacedCodeTest {
  private static final List<String> FLAGS =
      List.of(
          "-Xmx32m",
          "-Xnoclassgc",
          "-Xbatch",
          "-XX:-TieredCompilation",
          "-XX:CompileThreshold=100",
          "-XX:PerMethodRecompilationCutoff=-1",
          "-XX:ReservedCodeCacheSize=3m",
          "-XX:CompileCommand=quiet",
          "-XX:CompileCommand=exclude,Recompiled::call*",
          "-XX:CompileCommand=exclude,Recompiled::main",
          "-XX:+IgnoreUnrecognizedVMOptions",
          "-XX:StartAggressiveSweepingAt=100");

  @Test
  void freedByACollection() {
    check(Jdk.current(), "-XX:+UseSerialGC");
  }

  @ParameterizedTest
  @Tag("slow")
  @ValueSource(ints = {8, 17})
  void freedByTheSweeper(int release) {
    check(Jdk.of(release), "-XX:+UseSerialGC");
  }

  /** The VM's own counts of sweeps and marking cycles cannot be found there. */
  @ParameterizedTest
  @Tag("slow")
  @CsvSource({
    "8, -XX:+UseSerialGC",
    "17, -XX:+UseSerialGC",
    "25, -XX:+UseG1GC",
    "25, -XX:+UseShenandoahGC -XX:-UsePerfData"
  })
  void inAStrippedJdk(int release, String flags) {
    check(StrippedJdk.of(release), flags);
  }

  private static void check(Jdk jdk, String flags) {
    List<String> all = Command.words(FLAGS, List.of(flags.split(" ")));
    try (Running target = Workload.start(jdk, all, "Recompiled", 600)) {
      Collapsed main = Profiled.late(target, "-i", "2ms").thread("main");

      Collapsed named =
          main.where(s -> Profiled.reachesRoot(s) && s.hasMatch("Recompiled\\.(left|right)"));
      assertThat(named.stacks())
          .allMatch(stack ->
              stack.has("Recompiled.callLeft", "Recompiled.left")
                  || stack.has("Recompiled.callRight", "Recompiled.right"));
      assertThat(main.shareUnder("[incomplete: stale code]")).isPositive();
    }
  }
}
