package dev.jfathom.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.recorder.support.Machine;
import dev.jfathom.recorder.support.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Records from a second JVM, which has a low limit on descriptors. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("external")
class FewDescriptorsTest {
  @BeforeEach
  void checkMachine() {
    Machine.needsTool("gcc");
    Machine.needsPerf();
  }

  @Test
  void recordsThousandsOfThreadsWithFewDescriptors() throws Exception {
    Machine.needsTool("prlimit");
    try (Workload target = Workload.start("marked", "2000")) {
      assertThat(recordWith(1024, EngineChoice.AUTO, target))
          .contains("BusiestThreadsOnly", "higherLimitHelps=true")
          .doesNotContain("sampledShare=0.0,");
    }
  }

  @Test
  void suspendsMoreThreadsThanItHasDescriptorsFor() throws Exception {
    Machine.needsTool("prlimit");
    try (Workload target = Workload.start("napping", "60")) {
      assertThat(recordWith(96, EngineChoice.STOP, target))
          .contains("AllBySuspension", "wholeDuration=true");
    }
  }

  private static String recordWith(int descriptors, EngineChoice engine, Workload target)
      throws IOException {
    List<String> command = new ArrayList<>(List.of("prlimit", "--nofile=" + descriptors));
    command.addAll(Workload.java(Outcome.class, "" + target.pid(), engine.name()));
    Process profiler = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> lines = profiler.inputReader().readAllLines();
    profiler.onExit().join();
    assertThat(lines).hasSize(1);
    return lines.getFirst();
  }
}
