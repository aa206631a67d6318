package dev.jfathom.recorder.suspend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.SuspendHook;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.recorder.source.Lane;
import dev.jfathom.recorder.source.SampleQueue;
import dev.jfathom.recorder.source.SuspendHooks;
import dev.jfathom.recorder.support.Machine;
import dev.jfathom.recorder.support.TallyingSink;
import dev.jfathom.recorder.support.Workload;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("external")
class SuspendSourceTest {
  private static final long PERIOD_NANOS = 2_000_000;

  /** {@link HandoverTest} shows that the threads then go back to perf. */
  @Test
  void aFailureOfTheSamplerIsReported() throws Exception {
    Machine.needsTool("gcc");
    SuspendHooks hooks = new SuspendHooks();
    Lane lane = new SampleQueue().newLane(new TallyingSink());
    try (Workload target = Workload.start("idle", "0");
        SuspendSource source = SuspendSource.onRequest(PERIOD_NANOS, lane, hooks, false)) {
      hooks.put(target.pid(), new BrokenHook());
      target.addSpinner();
      ProcessFiles files = new ProcessFiles(target.pid());
      while (files.threads().length < 2) {
        LockSupport.parkNanos(PERIOD_NANOS);
      }
      assertThat(source.take(target.pid(), files.threads()[1])).isNotNull();
      while (!source.hasFailed()) {
        LockSupport.parkNanos(PERIOD_NANOS);
      }

      assertThat(source.findings().getLast().detail())
          .isInstanceOf(Detail.SuspensionFailed.class)
          .asString()
          .contains("broken hook");
    }
  }

  private static final class BrokenHook implements SuspendHook {
    @Override
    public void beforeSuspend(int threadId) {
      throw new IllegalStateException("broken hook");
    }

    @Override
    public void whileSuspended(StackSnapshot snapshot) {}
  }
}
