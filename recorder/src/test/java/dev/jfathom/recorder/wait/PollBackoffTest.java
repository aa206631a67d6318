package dev.jfathom.recorder.wait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;

class PollBackoffTest {
  private static final long CHEAP = 50_000;
  private static final long COSTLY = 450_000;

  private final PollBackoff rests = new PollBackoff();

  @Test
  void aRestFollowsTheAverageLookAndNotTheLast() {
    for (int i = 0; i < 200; i++) {
      rests.nanosAfter(CHEAP);
      rests.nanosAfter(COSTLY);
    }

    long fourAverageLooks = 2 * (CHEAP + COSTLY);
    assertThat(rests.nanosAfter(CHEAP)).isCloseTo(fourAverageLooks, withinPercentage(5));
    assertThat(rests.nanosAfter(COSTLY)).isCloseTo(fourAverageLooks, withinPercentage(5));
  }

  @Test
  void verySlowLooksDoNotMakeRestsEndless() {
    for (int i = 0; i < 400; i++) {
      rests.nanosAfter(1_000_000_000);
    }

    assertThat(rests.nanosAfter(1_000_000_000)).isBetween(79_000_000L, 80_000_000L);
  }
}
