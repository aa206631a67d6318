package dev.jfathom.recorder.news;

import static org.assertj.core.api.Assertions.assertThat;

import com.carrotsearch.hppc.procedures.IntIntProcedure;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.SuspendHook;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.recorder.capture.Engine;
import dev.jfathom.recorder.capture.HeldSampleSink;
import dev.jfathom.recorder.support.TallyingSink;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class NewsOnlyTest {
  private static final int PID = ProcessFiles.self().pid();

  /** Above the kernel's highest id. */
  private static final int ENDED = 1 << 23;

  private static final class KnowingSink extends TallyingSink implements HeldSampleSink {
    @Override
    public void forEachSampledThread(IntIntProcedure action) {
      action.apply(PID, PID);
      action.apply(PID, ENDED);
    }

    @Override
    public void heldSample(StackSnapshot snapshot, int count, boolean inSystemCall) {}

    @Override
    public boolean lastNeededHolding() {
      return false;
    }

    @Override
    public @Nullable SuspendHook hookOf(int pid) {
      return null;
    }
  }

  @Test
  void tellsTheExitOfASampledThreadThatItNeverSaw() {
    KnowingSink sink = new KnowingSink();
    String exit = PID + "/" + ENDED + " exited";
    try (Engine engine = new NewsOnly(PID, sink)) {
      engine.start();
      for (int drains = 0; drains < 1000 && !sink.news.contains(exit); drains++) {
        engine.drain();
        engine.await(Duration.ofMillis(20).toNanos());
      }
    }
    assertThat(sink.news).filteredOn(line -> line.endsWith(" exited")).containsExactly(exit);
  }
}
