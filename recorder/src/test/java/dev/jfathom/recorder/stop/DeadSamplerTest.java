package dev.jfathom.recorder.stop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.SuspendHook;
import dev.jfathom.recorder.EngineChoice;
import dev.jfathom.recorder.Engines;
import dev.jfathom.recorder.RecordingOptions;
import dev.jfathom.recorder.capture.Engine;
import dev.jfathom.recorder.capture.HeldSampleSink;
import dev.jfathom.recorder.support.Machine;
import dev.jfathom.recorder.support.TallyingSink;
import dev.jfathom.recorder.support.Workload;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DeadSamplerTest {
  /** Wants every thread held, and fails on the sampler's thread when one is about to be. */
  private static final class FailingSink extends TallyingSink implements HeldSampleSink {
    @Override
    public void heldSample(StackSnapshot snapshot, int count, boolean inSystemCall) {}

    @Override
    public boolean lastNeededHolding() {
      return true;
    }

    @Override
    public SuspendHook hookOf(int pid) {
      throw new IllegalStateException("broken hook");
    }
  }

  @Test
  void itsThreadsGoBackToPerf() throws Exception {
    Machine.needsTool("gcc");
    Machine.needsPerf();
    FailingSink sink = new FailingSink();
    RecordingOptions options =
        new RecordingOptions(Duration.ofMillis(2), null, false, false, EngineChoice.AUTO);
    try (Workload target = Workload.start("marked");
        Engine engine = Engines.attach(target.pid(), options, sink)) {
      engine.start();
      while (sink.samples.size() < 200) {
        engine.await(1_000_000);
        engine.drain();
      }

      assertThat(engine.findings().getLast().detail())
          .isInstanceOfSatisfying(
              Detail.SuspensionFailed.class,
              failed -> assertThat(failed.cause()).contains("broken hook"));
    }
  }
}
