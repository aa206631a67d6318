package dev.jfathom.it.accuracy;

import static dev.jfathom.it.harness.JvmFlags.EXACT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Frames have the right tier and line. */
class PositionsTest {
  /** The flag, and the suffixes that it gives the loop and the method in it. */
  static Stream<Arguments> tiers() {
    return Jdk.longTerm().stream()
        .flatMap(jdk ->
            Stream.of(
                Arguments.of(jdk, "-Xint", "0", "0"),
                Arguments.of(jdk, "-XX:TieredStopAtLevel=1", "1", "i"),
                Arguments.of(jdk, "-XX:-TieredCompilation", "j", "i")));
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("tiers")
  @Tag("slow")
  void inEachTier(Jdk jdk, String flag, String loop, String leaf) throws IOException {
    Profiled profile = record(jdk, flag, "-a", "--lines");

    Collapsed main = profile.thread("main");
    String[] truth = {
      frame("main", "0"), frame("inner", "0"), frame("spin", loop), frame("mix", leaf)
    };
    assertThat(main.shareUnder(truth)).as("%s", main).isGreaterThan(0.1);
    Collapsed inMix = main.where(stack -> stack.hasMatch("Positions.mix:.*"));
    assertThat(inMix.shareUnder(truth)).as("%s", main).isGreaterThan(0.8);
    assertThat(main.under("[inlined code]").total()).isZero();
  }

  @Test
  void physicalFramesLeaveOutTheInlinedOne() {
    Collapsed main = record(Jdk.current(), "-XX:-TieredCompilation", "--physical").thread("main");

    assertThat(main.share(stack -> stack.leaf().equals("Positions.spin"))).isGreaterThan(0.8);
  }

  private static Profiled record(Jdk jdk, String flag, Object... options) {
    List<String> flags = Stream.concat(EXACT.stream(), Stream.of(flag)).toList();
    try (Running target = Workload.start(jdk, flags, "Positions", 600)) {
      return Profiled.attach(target, "-d", "300ms", "-i", "500us", List.of(options));
    }
  }

  private static String frame(String method, String tier) throws IOException {
    List<String> source =
        Files.readAllLines(Project.ROOT.resolve("it/src/main/java/Positions.java"));
    int index =
        IntStream.range(0, source.size())
            .filter(i -> source.get(i).endsWith("// " + method))
            .findFirst()
            .orElseThrow();
    return "Positions." + method + ":" + (index + 1) + "_[" + tier + "]";
  }
}
