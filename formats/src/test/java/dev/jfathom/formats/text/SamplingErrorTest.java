package dev.jfathom.formats.text;

import static dev.jfathom.formats.TestProfile.java;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Outline;
import dev.jfathom.core.profile.SamplingError;
import dev.jfathom.formats.TestProfile;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SamplingErrorTest {
  private static final int PROFILES = 1000;

  /** Each window lies within one of two phases, so its samples count as a single observation. */
  @Test
  void theMarginHoldsTheTruthNineteenTimesInTwenty() {
    Random random = new Random(1);
    int misses = 0;
    for (int i = 0; i < PROFILES; i++) {
      TestProfile profile = new TestProfile().event(TestProfile.ALLOC);
      double part = 0;
      double whole = 0;
      for (int window = 0; window < 100; window++) {
        boolean isPart = random.nextDouble() < 0.3;
        int weight = random.nextInt(1 << 20, 10 << 20);
        for (int sample = 0; sample < 5; sample++) {
          profile.atMillis(window).addWeighing(1, weight, java(isPart ? "part" : "rest"));
          part += isPart ? weight : 0;
          whole += weight;
        }
      }
      double margin = SamplingError.of(profile.build()).orElseThrow().ofShare(part, whole);
      misses += Math.abs(part / whole - 0.3) > margin ? 1 : 0;
    }
    assertThat(misses).isBetween(25, 75);
  }

  @Test
  void summedSlicesKeepTheErrorOfTheirRows() {
    TestProfile windows = new TestProfile().event(TestProfile.ALLOC);
    for (int sample = 0; sample < 500; sample++) {
      windows.atMillis(sample / 5).addWeighing(1, 1 << 20, java("run"));
    }
    Outline outline = new Outline(windows.build());
    outline.append(windows.build());

    assertThat(outline.errorOf(outline.build().series().getFirst()))
        .contains(new SamplingError(5 << 20));
  }

  @Test
  void exactCountsAndTimesHaveNone() {
    Event calls = new Event(Event.Kind.COUNTER, "malloc", 1);
    assertThat(SamplingError.of(new TestProfile().event(calls).add(1, java("run")).build()))
        .isEmpty();
    assertThat(SamplingError.of(new TestProfile().add(1, java("run")).build())).isEmpty();
  }
}
