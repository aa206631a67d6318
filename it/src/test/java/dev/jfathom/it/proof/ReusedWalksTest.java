package dev.jfathom.it.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.walk.Positions;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Unwindings;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.process.unwind.Unwinding;
import dev.jfathom.recorder.EngineChoice;
import dev.jfathom.recorder.RecordingOptions;
import dev.jfathom.recorder.Sources;
import dev.jfathom.recorder.source.SuspendHooks;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On javac, a walk that reuses its thread's last one gives the frames of a whole walk. */
class ReusedWalksTest {
  private static final int REUSING_WALKS = 3000;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onJavacAndItsCompilers(boolean fullStack) {
    var options =
        new RecordingOptions(Duration.ofNanos(300_000), null, fullStack, false, EngineChoice.PERF);
    try (Running target =
        Workload.start(
            Jdk.current(), List.of(), "CompileLoop", 600, Project.COMPILE_LOOP_INPUT, 0)) {
      Comparison comparison =
          new Comparison(Unwindings.of(target.pid(), new FrameTable(), fullStack));
      try (Sources sources = new Sources(target.pid(), options, comparison, new SuspendHooks())) {
        sources.prepare(target.pid());
        sources.start(System.nanoTime());
        target.await(
            "enough reuse",
            () -> {
              sources.await(20_000_000);
              sources.drain();
              return comparison.reusing >= REUSING_WALKS;
            });
      }
    }
  }

  private static final class Comparison implements SampleSink {
    private final Unwinding unwinding;
    private final Positions positions = new Positions();
    int reusing;

    Comparison(Unwinding unwinding) {
      this.unwinding = unwinding;
      unwinding.openRunningRuntime();
    }

    @Override
    public void batchStarted() {
      unwinding.targetAdvanced();
    }

    @Override
    public void sample(Sample sample) {
      WalkedStack walk = unwinding.walk(sample.snapshot());
      if (walk.reusedFrames() > 0) {
        reusing++;
        int[] frames = Arrays.copyOf(walk.framesFromRoot(), walk.depth());
        int runtimeDepth = walk.runtimeDepth();
        // A walk that records positions reuses nothing.
        WalkedStack whole = unwinding.walk(sample.snapshot(), positions);
        assertThat(whole.reusedFrames()).isZero();
        assertThat(whole.stopReason()).isEqualTo(StopReason.ROOT);
        assertThat(frames).isEqualTo(Arrays.copyOf(whole.framesFromRoot(), whole.depth()));
        assertThat(runtimeDepth).isEqualTo(whole.runtimeDepth());
      }
    }
  }
}
