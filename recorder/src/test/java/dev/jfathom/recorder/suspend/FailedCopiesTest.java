package dev.jfathom.recorder.suspend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import org.junit.jupiter.api.Test;

class FailedCopiesTest {
  private final FailedCopies failures = new FailedCopies();
  private final StackSnapshot snapshot = new StackSnapshot();

  @Test
  void manyFailuresInAShortTimeDoNotPersist() {
    for (long nanos = 0; nanos < FailedCopies.NANOS; nanos += 1_000_000) {
      assertThat(persist(1, nanos, StopReason.COPY_EXHAUSTED)).isFalse();
    }
    assertThat(persist(2, FailedCopies.NANOS, StopReason.COPY_EXHAUSTED)).isFalse();
    assertThat(persist(1, FailedCopies.NANOS, StopReason.COPY_EXHAUSTED)).isTrue();
  }

  @Test
  void oneWholeStackStartsTheCountAgain() {
    long nanos = 0;
    for (int round = 0; round < 3; round++) {
      assertThat(persist(1, nanos, StopReason.ROOT)).isFalse();
      for (int i = 1; i < FailedCopies.SAMPLES; i++) {
        nanos += FailedCopies.NANOS;
        assertThat(persist(1, nanos, StopReason.FRAMES_IN_HEAP)).isFalse();
      }
    }
    assertThat(persist(1, nanos, StopReason.FRAMES_IN_HEAP)).isTrue();
  }

  private boolean persist(int tid, long nanos, StopReason reason) {
    snapshot.identify(1, tid, nanos);
    return failures.persist(snapshot, reason);
  }
}
