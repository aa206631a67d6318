package dev.jfathom.it.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Samples follow CPU time, between threads and between the phases of one. */
@Isolated
class ProportionsTest {
  private static final List<String> PARTS =
      List.of("deep", "shallow", "deepPhase", "shallowPhase", "burstStart", "burstEnd");

  /** The workload's clocks also cover jfathom's start, and a busy host makes looks rare. */
  private static final double MARGIN = 0.1;

  @ParameterizedTest(name = "{0} engine, {1} more busy threads")
  @CsvSource({"stop, 0", "stop, 4", "auto, 2"})
  void sharesMatchTheThreadsOwnClocks(String engine, int busyThreads) {
    try (Running target =
        Workload.start(Jdk.current(), List.of("-Xint"), "Depths", busyThreads, 7)) {
      long[] before = used(target);
      Collapsed all =
          Collapsed.parse(
              Command.jfathom(
                      "--engine", engine, "-d", 3, "-i", "2ms", "-o", "collapsed", target.pid())
                  .run()
                  .succeeded()
                  .stdout());
      long[] used = used(target);
      Arrays.setAll(used, part -> used[part] - before[part]);

      Collapsed working = all.under("Depths.work");
      for (int part = 0; part < used.length; part++) {
        double truth = (double) used[part] / Arrays.stream(used).sum();
        assertThat(working.shareUnder("Depths." + PARTS.get(part)))
            .as(PARTS.get(part))
            .isCloseTo(truth, within(MARGIN));
      }
    }
  }

  private static long[] used(Running target) {
    int seen = target.stdout().length();
    target.type("\n");
    target.await("its clocks", () -> target.stdout().indexOf(']', seen) >= 0);
    String answer = target.stdout().substring(seen);
    String numbers = answer.substring(answer.indexOf('[') + 1, answer.indexOf(']'));
    return Arrays.stream(numbers.split(", ")).mapToLong(Long::parseLong).toArray();
  }
}
