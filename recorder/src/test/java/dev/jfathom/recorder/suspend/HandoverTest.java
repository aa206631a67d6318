package dev.jfathom.recorder.suspend;

import static dev.jfathom.recorder.suspend.Handover.FIRST_PATIENCE_NANOS;
import static dev.jfathom.recorder.suspend.Handover.POOL_PATIENCE_NANOS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.capture.Sample;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The choice of a thread's source, on a clock that the test moves. */
class HandoverTest implements Handover.Suspensions {
  private static final int PID = 1;
  private static final int DEEP = 2;
  private static final long MILLI = 1_000_000;

  private final class FakeLease implements Handover.Lease {
    final int tid;
    int missed;
    boolean isRefused;

    FakeLease(int tid) {
      this.tid = tid;
    }

    @Override
    public void addMissed(int samples) {
      missed += samples;
    }

    @Override
    public boolean isRefused() {
      return isRefused;
    }

    @Override
    public void end() {
      leases.remove(tid);
    }
  }

  private final Map<Integer, FakeLease> leases = new HashMap<>();
  private final Map<Integer, String> names =
      Map.of(PID, "java", DEEP, "worker-1", 3, "worker-2", 4, "GC Thread#0");
  private long now = 1000 * MILLI;
  private boolean hasFailed;
  private final Handover handover =
      new Handover(
          this,
          /* launched= */ false,
          /* usesBpf= */ false,
          () -> now,
          new ThreadPools(_ -> names));

  @Override
  public Handover.Lease take(int pid, int tid) {
    leases.put(tid, new FakeLease(tid));
    return leases.get(tid);
  }

  @Override
  public boolean hasFailed() {
    return hasFailed;
  }

  @Override
  public void processExited(int pid) {}

  @Test
  void perfKeepsAThreadWhoseStacksAreWhole() {
    handover.walked(perfSample(DEEP, now), Need.NONE);

    assertThat(leases).isEmpty();
    assertThat(handover.replaces(perfSample(DEEP, now + MILLI))).isFalse();
  }

  @Test
  void onlyTheSamplesOfPerfInsideTheSpanAreReplaced() {
    long from = now;
    handover.walked(perfSample(DEEP, from - 10 * MILLI), Need.THREAD);
    pass(FIRST_PATIENCE_NANOS + 1);

    assertThat(leases).isEmpty();
    assertThat(handover.replaces(perfSample(DEEP, from - 1))).isFalse();
    assertThat(handover.replaces(perfSample(DEEP, from))).isTrue();
    assertThat(handover.replaces(perfSample(DEEP, now - 1))).isTrue();
    assertThat(handover.replaces(suspendedSample(DEEP, 1))).isFalse();
    assertThat(handover.replaces(perfSample(DEEP, now))).isFalse();
  }

  @Test
  void aThreadIsKeptTwiceAsLongTheSecondTime() {
    handover.walked(perfSample(DEEP, now), Need.THREAD);
    pass(FIRST_PATIENCE_NANOS + 1);
    handover.walked(perfSample(DEEP, now), Need.THREAD);

    pass(2 * FIRST_PATIENCE_NANOS);
    assertThat(leases).containsOnlyKeys(DEEP);
    pass(1);
    assertThat(leases).isEmpty();
  }

  @Test
  void suspensionsMakeUpForTheSamplesDuringTheFirstSlowWalks() {
    handover.start();
    long first = now + MILLI;
    now += 50 * MILLI;
    handover.walked(perfSample(DEEP, first), Need.THREAD);

    assertThat(handover.replaces(perfSample(DEEP, first + 10 * MILLI))).isTrue();
    assertThat(handover.replaces(perfSample(DEEP, now + MILLI))).isTrue();
    assertThat(leases.get(DEEP).missed).isEqualTo(1);
  }

  @Test
  void threadsGoBackToPerfWhenSuspendingFails() {
    handover.walked(perfSample(DEEP, now), Need.THREAD);
    hasFailed = true;
    pass(MILLI);
    handover.walked(perfSample(DEEP, now), Need.THREAD);

    assertThat(leases).isEmpty();
    assertThat(handover.replaces(perfSample(DEEP, now))).isFalse();
  }

  @Test
  void aRefusedThreadIsTriedAgainOnlyLater() {
    handover.walked(perfSample(DEEP, now), Need.THREAD);
    leases.get(DEEP).isRefused = true;
    pass(MILLI);

    handover.walked(perfSample(DEEP, now), Need.THREAD);
    assertThat(leases).isEmpty();
    pass(FIRST_PATIENCE_NANOS);
    handover.walked(perfSample(DEEP, now), Need.THREAD);
    assertThat(leases).containsOnlyKeys(DEEP);
  }

  @Test
  void aLargeFrameHandsOverTheWholePoolAndItsNewThreads() {
    handover.walked(perfSample(DEEP, now), Need.POOL);
    handover.threadNamed(PID, 5, "worker-3");
    handover.threadNamed(PID, 6, "timer");

    assertThat(handover.expectsNewThreads()).isTrue();
    pass(POOL_PATIENCE_NANOS - 1);
    assertThat(leases).containsOnlyKeys(DEEP, 3, 5);
    pass(1);
    assertThat(leases).isEmpty();
  }

  @Test
  void theNextThreadOfAPoolGetsTheSamplesThatAnExitedOneLacked() {
    handover.walked(perfSample(DEEP, now), Need.POOL);
    for (int i = 0; i < 5; i++) {
      assertThat(handover.replaces(perfSample(DEEP, now))).isTrue();
    }
    handover.walked(suspendedSample(DEEP, 2), Need.THREAD);
    handover.threadExited(PID, DEEP);
    handover.threadNamed(PID, 5, "worker-3");

    assertThat(leases.get(5).missed).isEqualTo(3);
    assertThat(handover.samples()).isEqualTo(2);
    assertThat(handover.sampledThreads()).isEqualTo(1);
  }

  private void pass(long nanos) {
    now += nanos;
    handover.review(now);
  }

  private static Sample perfSample(int tid, long timeNanos) {
    Sample sample = new Sample();
    sample.snapshot().identify(PID, tid, timeNanos);
    return sample;
  }

  private Sample suspendedSample(int tid, int weight) {
    Sample sample = perfSample(tid, now - 1);
    sample.setFromSuspension(true);
    sample.weigh(weight, now - 1);
    return sample;
  }
}
