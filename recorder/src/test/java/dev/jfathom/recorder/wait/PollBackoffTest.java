package dev.jfathom.recorder.wait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;

class PollBackoffTest {
  private static final long CHEAP = 50_000;
  private static final long COSTLY = 450_000;

  private final PollBackoff backoff = new PollBackoff();

  @Test
  void aPauseFollowsTheAveragePollAndNotTheLast() {
    for (int i = 0; i < 200; i++) {
      backoff.nanosAfter(CHEAP);
      backoff.nanosAfter(COSTLY);
    }

    long fourAveragePolls = 2 * (CHEAP + COSTLY);
    assertThat(backoff.nanosAfter(CHEAP)).isCloseTo(fourAveragePolls, withinPercentage(5));
    assertThat(backoff.nanosAfter(COSTLY)).isCloseTo(fourAveragePolls, withinPercentage(5));
  }

  @Test
  void verySlowPollsDoNotMakePausesEndless() {
    for (int i = 0; i < 400; i++) {
      backoff.nanosAfter(1_000_000_000);
    }

    assertThat(backoff.nanosAfter(1_000_000_000)).isBetween(79_000_000L, 80_000_000L);
  }
}
