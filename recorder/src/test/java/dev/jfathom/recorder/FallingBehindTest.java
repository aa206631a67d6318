package dev.jfathom.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.linux.process.CpuClock;
import dev.jfathom.recorder.support.Machine;
import dev.jfathom.recorder.support.Workload;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A recording whose thread stalls. The timeout catches a target that is blocked by that. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("external")
class FallingBehindTest {
  private static final Duration INTERVAL = Duration.ofNanos(500_000);

  /** The queue and the ring buffers together hold at most 2,000 of this target's samples. */
  private static final int STALLED_INTERVALS = 4000;

  @Test
  void theTargetGoesOnAndWhatIsLostIsCounted() throws Exception {
    Machine.needsTool("gcc");
    Machine.needsPerf();
    RecordingOptions options =
        new RecordingOptions(INTERVAL, null, false, false, EngineChoice.PERF);
    AtomicBoolean stalled = new AtomicBoolean();
    try (Workload target = Workload.start("deep");
        Recording recording = Recording.attach(target.pid(), options)) {
      // Progress is reported on the thread that walks the samples.
      Profile profile =
          recording.run(progress -> {
            if (!stalled.getAndSet(true)) {
              awaitCpu(target, INTERVAL.multipliedBy(STALLED_INTERVALS));
            } else if (progress.lost() > STALLED_INTERVALS / 4) {
              recording.stop();
            }
          });

      Quality quality = Quality.of(profile);
      double expected =
          (double) profile.info().targetCpuTime().toNanos() / profile.event().interval();
      assertThat(quality.lost()).isGreaterThan(STALLED_INTERVALS / 4);
      // The upper bound is wide because the task clock also counts time stolen by a hypervisor.
      assertThat((quality.samples() + quality.lost()) / expected).isBetween(0.8, 2.0);
      assertThat(Outcome.of(profile).unsampled()).containsKey(Shortfall.LOST);
    }
  }

  private static void awaitCpu(Workload target, Duration more) {
    long end = CpuClock.nanos(target.pid()) + more.toNanos();
    while (CpuClock.nanos(target.pid()) < end) {
      LockSupport.parkNanos(INTERVAL.toNanos());
    }
  }
}
