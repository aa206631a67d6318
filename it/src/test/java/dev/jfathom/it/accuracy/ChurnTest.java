package dev.jfathom.it.accuracy;

import static dev.jfathom.it.accuracy.Profiled.assertAtLeast;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Collapsed.Stack;
import dev.jfathom.it.harness.Jars;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Code and classes that die under us get their true names or a mark, never a successor's. */
@Isolated
class ChurnTest {
  private static final String CHURNED = "(Red|Green|Blue)_\\d+\\.(applyAsLong|work_\\d+)";
  private static final Pattern TRUTH =
      Pattern.compile(
          ".*;Churn\\.call(\\w+);Churn\\.heat;\\1_(\\d+)\\.applyAsLong"
              + "(;\\1_\\2\\.work_\\2)?(;(?!Red_|Green_|Blue_)[^;]*)* \\d+");

  /** Compiled, heat would enter the last class's code to find that it has another (see Churn). */
  private static final List<String> SMALL_CACHE =
      List.of(
          "-XX:ReservedCodeCacheSize=6m",
          "-XX:CompileCommand=quiet",
          "-XX:CompileCommand=exclude,Churn::heat");

  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void unloadedClassesHaveTheirOwnNames(Jdk jdk) {
    try (Running target = Workload.start(jdk, SMALL_CACHE, "Churn", 600)) {
      Collapsed main = Profiled.attach(target, "-d", 2.5, "-i", "2ms").thread("main");

      // The share is a race against the collector, which a busy host can lose more often. This
      // floor catches a broken mechanism; scripts/accuracy measures the share itself.
      assertAtLeast(main, Profiled::reachesRoot, 0.6);
      assertNoNameIsWrong(main);
    }
  }

  /** While the profiler is stopped, its samples wait, and their classes are replaced. */
  @ParameterizedTest
  @ValueSource(ints = {8, 25})
  void samplesThatWaitedTooLongAreMarked(int release) {
    try (Running target = Workload.start(Jdk.of(release), SMALL_CACHE, "Churn", 600);
        Running jfathom = Profiled.begin(target, "-i", "2ms")) {
      for (int pause = 0; pause < 6; pause++) {
        LockSupport.parkNanos(100_000_000);
        jfathom.signal("STOP");
        LockSupport.parkNanos(300_000_000);
        jfathom.signal("CONT");
      }
      jfathom.signal("TERM");
      Collapsed main = Profiled.of(jfathom.finish()).thread("main");

      assertThat(main.shareUnder("[incomplete: stale code]")).isPositive();
      assertNoNameIsWrong(main);
    }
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

  private static void assertNoNameIsWrong(Collapsed main) {
    Collapsed named = main.where(s -> Profiled.isComplete(s) && s.hasMatch(CHURNED));
    assertThat(named.total()).isPositive();
    assertThat(named.stacks()).map(Stack::toString).allMatch(TRUTH.asMatchPredicate());
  }

  private static Path agentJar(Path folder) throws IOException {
    return Jars.ofManifest(
        folder.resolve("agent.jar"),
        Map.of("Premain-Class", "Redefined", "Can-Redefine-Classes", "true"));
  }
}
