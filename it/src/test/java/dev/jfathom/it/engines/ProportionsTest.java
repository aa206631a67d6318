package dev.jfathom.it.engines;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Samples follow CPU time, between threads and between the phases of one. */
@Isolated
class ProportionsTest {
  private static final List<String> PARTS =
      List.of("deep", "shallow", "deepPhase", "shallowPhase", "burstStart", "burstEnd");

  /** 2,500 samples, so that a share of a tenth is known within four points. */
  private static final long CPU_NANOS = 5_000_000_000L;

  /** A thread that competes for a CPU is suspended about once for each time slice of 4 ms. */
  private static final double SAMPLES_PER_SNAPSHOT = 2;

  @ParameterizedTest(name = "{0} engine, {1} more busy threads")
  @CsvSource({"stop, 0", "stop, 4", "auto, 2"})
  @Tag("slow")
  void sharesMatchTheThreadsOwnClocks(String engine, int busyThreads) {
    try (Running target =
        Workload.start(Jdk.current(), List.of("-Xint"), "Depths", busyThreads, 7)) {
      OwnClocks recorded = OwnClocks.record(target, CPU_NANOS, "--engine", engine, "-i", "2ms");

      Collapsed working = recorded.profile().under("Depths.work");
      for (int part = 0; part < PARTS.size(); part++) {
        String method = "Depths." + PARTS.get(part);
        recorded.assertShare(working, stack -> stack.has(method), SAMPLES_PER_SNAPSHOT, part);
      }
      recorded.assertAccountedFor(0.05);
    }
  }
}
