package dev.jfathom.it.confined;

import static dev.jfathom.it.confined.Stage.AS_WE_ARE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.profile.Markers;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.formats.ProfileReader;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A sample's time is right whatever the offsets of jfathom's and the target's clocks. */
class TimeNamespaceTest {
  private static final String SPIN_ON_REQUEST = "echo ready; read go; while :; do :; done";

  @TempDir Path folder;

  @Test
  void jfathomInsideOne() {
    assertTimesAreRight(1000, 0, "perf");
  }

  @ParameterizedTest
  @Tag("slow")
  @CsvSource({"-10, 0, perf", "0, 1000, perf", "1000, 0, auto", "1000, 0, stop"})
  void withOtherOffsets(int ourSeconds, int targetSeconds, String engine) {
    assertTimesAreRight(ourSeconds, targetSeconds, engine);
  }

  /** The target is idle at first, so its samples lie between two moments that the test knows. */
  private void assertTimesAreRight(int ourSeconds, int targetSeconds, String engine) {
    Path file = folder.resolve("p.jfr");
    Instant before;
    try (Running target =
            Workload.start(Command.of(shifted(targetSeconds), "sh", "-c", SPIN_ON_REQUEST));
        Running jfathom =
            Command.jfathomBehind(
                    shifted(ourSeconds), "--engine", engine, "-f", file, Stage.pidOf(target))
                .start()) {
      long profiler = ourSeconds == 0 ? jfathom.pid() : jvmUnder(jfathom);
      jfathom.await("the recording", () -> Proc.isSampling(profiler));
      before = Instant.now();
      target.type("go\n");
      target.awaitWork(Stage.pidOf(target), Duration.ofMillis(300));
      ProcessHandle.of(profiler).orElseThrow().destroy();
      jfathom.finish().succeeded();
    }
    Instant after = Instant.now();

    Profile profile = ProfileReader.read(file);
    Samples samples = profile.samples();
    int[] roots = profile.stacks().outermostFrames();
    List<Instant> times =
        IntStream.range(0, samples.size())
            .filter(
                row -> !profile.frames().get(roots[samples.stack(row)]).equals(Markers.UNSAMPLED))
            .mapToObj(row -> profile.info().start().plusNanos(samples.timeNanos(row)))
            .distinct()
            .toList();
    assertThat(times).hasSizeGreaterThan(5).allMatch(t -> t.isAfter(before) && t.isBefore(after));
  }

  private static long jvmUnder(Running unshare) {
    unshare.await("its child", () -> unshare.handle().children().findAny().isPresent());
    return unshare.child().pid();
  }

  private static List<?> shifted(int seconds) {
    return seconds == 0
        ? AS_WE_ARE
        : Stage.unshare(AS_WE_ARE, "--time", "--fork", "--monotonic=" + seconds);
  }
}
