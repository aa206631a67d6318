package dev.jfathom.recorder.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.recorder.perf.Copiers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Skips tests that this machine cannot run. In CI they fail instead. */
public final class Machine {
  private Machine() {}

  public static void needsTool(String name) {
    need(
        Stream.of(System.getenv("PATH").split(":", -1))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, name))),
        name + " is not installed");
  }

  /** Returns whether time in the kernel can be sampled too. */
  public static boolean needsPerf() {
    try {
      return EventSource.taskClock(1_000_000, null).samplesKernel();
    } catch (PerfException refusal) {
      need(false, "perf events are not allowed: " + refusal.getMessage());
      return false;
    }
  }

  public static void needsBpf() {
    Copiers.tryOnce().ifPresent(obstacle -> need(false, obstacle));
  }

  public static void need(boolean met, String otherwise) {
    if ("true".equals(System.getenv("CI"))) {
      assertThat(met).as(otherwise).isTrue();
    }
    assumeTrue(met, otherwise);
  }
}
