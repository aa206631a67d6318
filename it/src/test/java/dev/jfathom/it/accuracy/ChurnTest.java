package dev.jfathom.it.accuracy;

import static dev.jfathom.it.accuracy.Profiled.assertAtLeast;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Collapsed.Stack;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jars;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.StrippedJdk;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Frames of code or classes that were freed have their true names or a marker, never the names of
 * what replaced them.
 */
@Isolated
class ChurnTest {
  private static final String CHURNED = "(Red|Green|Blue)_\\d+\\.(applyAsLong|work_\\d+)";
  private static final Pattern TRUTH =
      Pattern.compile(
          ".*;Churn\\.call(\\w+);Churn\\.heat;\\1_(\\d+)\\.applyAsLong"
              + "(;\\1_\\2\\.work_\\2)?(;(?!Red_|Green_|Blue_)[^;]*)* \\d+");

  /**
   * If Churn.heat were compiled, it would enter the previous class's code before finding that the
   * receiver has another class (see Churn).
   */
  private static final List<String> SMALL_CACHE =
      List.of(
          "-XX:ReservedCodeCacheSize=6m",
          "-XX:CompileCommand=quiet",
          "-XX:CompileCommand=exclude,Churn::heat");

  private static final String NO_COUNTERS = "-XX:-UsePerfData";
  private static final String STALE = "[incomplete: stale code]";

  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void unloadedClassesHaveTheirOwnNames(Jdk jdk) {
    assertNearlyAllAreNamed(jdk);
  }

  @Test
  @Tag("slow")
  void theyDoWithoutPerformanceCounters() {
    assertNearlyAllAreNamed(Jdk.current(), NO_COUNTERS);
  }

  /** While the profiler is stopped, its samples wait, and their classes are replaced. */
  @ParameterizedTest
  @CsvSource({"8, -XX:+UsePerfData", "25, -XX:+UsePerfData", "25, " + NO_COUNTERS})
  @Tag("slow")
  void samplesThatWaitedTooLongAreMarked(int release, String flag) {
    assertLateSamplesAreMarked(Jdk.of(release), flag);
  }

  /**
   * Without counters or symbols, only the list of class loaders shows that classes were unloaded.
   */
  @ParameterizedTest
  @Tag("slow")
  @CsvSource({"8, -XX:+UseParallelGC", "21, -XX:+UseShenandoahGC"})
  void theyAreInAStrippedJdkWithoutCounters(int release, String collector) {
    assertLateSamplesAreMarked(StrippedJdk.of(release), NO_COUNTERS, collector);
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 25})
  void redefinedMethodsHaveTheirOwnNames(int release, @TempDir Path folder) throws IOException {
    List<String> flags = List.of("-javaagent:" + agentJar(folder));
    try (Running target = Workload.start(Jdk.of(release), flags, "Redefined", 600)) {
      Collapsed main = Profiled.attach(target, "-d", 2, "-i", "500us").thread("main");

      Collapsed left = main.under("Redefined$Left.left").where(Profiled::isComplete);
      Collapsed right = main.under("Redefined$Right.right").where(Profiled::isComplete);
      assertThat(left.shareUnder("Redefined.callLeft", "Redefined$Left.left")).isEqualTo(1);
      assertThat(right.shareUnder("Redefined.callRight", "Redefined$Right.right")).isEqualTo(1);
    }
  }

  private static void assertNearlyAllAreNamed(Jdk jdk, String... flags) {
    try (Running target = startChurn(jdk, flags)) {
      Collapsed main = Profiled.promptly(target, Duration.ofSeconds(2), "-i", "1ms").thread("main");

      assertAtLeast(main, stack -> !stack.root().equals(STALE), 0.99);
      assertThat(main.share(stack -> stack.hasMatch(CHURNED))).isPositive();
      assertNoNameIsWrong(main);
    }
  }

  private static void assertLateSamplesAreMarked(Jdk jdk, String... flags) {
    try (Running target = startChurn(jdk, flags)) {
      Collapsed main = Profiled.late(target, "-i", "2ms").thread("main");

      assertNoNameIsWrong(main);
      assertThat(main.shareUnder(STALE)).isPositive();
    }
  }

  private static Running startChurn(Jdk jdk, String... flags) {
    return Workload.start(jdk, Command.words(SMALL_CACHE, List.of(flags)), "Churn", 600);
  }

  private static void assertNoNameIsWrong(Collapsed main) {
    Collapsed named = main.where(s -> Profiled.isComplete(s) && s.hasMatch(CHURNED));
    assertThat(named.stacks()).map(Stack::toString).allMatch(TRUTH.asMatchPredicate());
  }

  private static Path agentJar(Path folder) throws IOException {
    return Jars.ofManifest(
        folder.resolve("agent.jar"),
        Map.of("Premain-Class", "Redefined", "Can-Redefine-Classes", "true"));
  }
}
