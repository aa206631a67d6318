package dev.jfathom.it.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Threads that each use less CPU time than the default interval are sampled like any other. */
@Isolated
class SparseWorkTest {
  private static final int PARSE = 0;
  private static final int RENDER = 1;
  private static final int BACKGROUND = 2;
  private static final int ACCEPT = 3;

  @ParameterizedTest(name = "{0}: Sparse {1}")
  @CsvSource({"auto, pool 1000 1000 400", "auto, spawn 2000 2 2000"})
  void requestsGetTheirShare(String engine, String arguments) {
    assertTrueShares(engine, arguments, 2);
  }

  @Tag("slow")
  @ParameterizedTest(name = "{0}: Sparse {1}")
  @CsvSource({
    "perf, pool 1000 2000 200, 2",
    "perf, pool 250 1000 2000, 4",
    "perf, spawn 2000 3 0, 4",
    "perf, spawn 15000 25 0, 4",
    "stop, pool 1000 2000 200, 2",
    "stop, pool 1000 4000 2000, 6",
    "stop, spawn 2000 3 0, 4",
    "stop, spawn 2000 2 2000, 4"
  })
  void onEveryEngine(String engine, String arguments, int cpuSeconds) {
    assertTrueShares(engine, arguments, cpuSeconds);
  }

  @Test
  void aLaunchedPoolIsSampledToo() {
    List<String> pool = Jdk.current().command(List.of(), "Sparse", "pool", 1000, 1000, 400);
    try (Running jfathom =
        Command.jfathom("-o", "collapsed", "-f", "-", "-t", "--", pool).start()) {
      jfathom.awaitStdout("ready\n");
      jfathom.awaitWork(jfathom.child().pid(), Duration.ofMillis(1500));
      String stdout = jfathom.finish().succeeded().stdout();
      Collapsed all = Collapsed.parse(stdout.substring("ready\n".length()));

      // The workers use over nine tenths of the 150 intervals, and none of them a whole one.
      assertThat(all.thread("worker").under("Sparse.request").total()).isBetween(81L, 230L);
    }
  }

  private static void assertTrueShares(String engine, String arguments, int cpuSeconds) {
    Object words = List.of(arguments.split(" "));
    try (Running target = Workload.start(Jdk.current(), List.of(), "Sparse", words)) {
      OwnClocks recorded =
          OwnClocks.record(target, cpuSeconds * 1_000_000_000L, "--engine", engine);

      Collapsed working = recorded.profile().under("Sparse.work");
      // The stop engine sweeps many threads less often than once in each interval.
      double weight = engine.equals("stop") ? 3 : 1;
      recorded.assertShare(working, stack -> stack.has("Sparse.request"), weight, PARSE, RENDER);
      recorded.assertShare(working, stack -> stack.has("Sparse.background"), weight, BACKGROUND);
      recorded.assertShare(working, stack -> stack.has("Sparse.accept"), weight, ACCEPT);
      if (!engine.equals("stop")) {
        recorded.assertShare(working, stack -> stack.has("Sparse.parse"), weight, PARSE);
      }
      recorded.assertAccountedFor(3 * Math.sqrt(weight / recorded.profile().total()));
    }
  }
}
