package dev.jfathom.it.accuracy;

import static dev.jfathom.it.accuracy.Profiled.assertAtLeast;

import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The socket calls of JDK 8 and 11 have a frame that is larger than perf's copy. */
@Tag("slow")
class SocketsTest {
  /**
   * Each thread ends before perf's ring buffer is next drained, so none can be handed over to the
   * stop engine on the basis of its own samples.
   */
  @ParameterizedTest
  @ValueSource(ints = {8, 11})
  void threadsThatServeOneConnectionHaveWholeStacks(int release) {
    try (Running target = Workload.start(Jdk.of(release), List.of(), "Connections")) {
      Profiled profile = Profiled.promptly(target, Duration.ofSeconds(3), "-i", "2ms");

      assertAtLeast(profile.samples(), Profiled::isComplete, 0.97);
    }
  }
}
