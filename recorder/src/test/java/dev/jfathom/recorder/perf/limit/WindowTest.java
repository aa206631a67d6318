package dev.jfathom.recorder.perf.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On a model of a thread that each hit delays, and that is interrupted now and then. */
class WindowTest {
  private static final long COST = 10_000;
  private static final long LENGTH = 300_000;
  private static final long CYCLE = 1_000_000_000;
  private static final int ALLOWANCE = 64;
  private static final int WINDOWS = 4000;

  /** So many calls, each after the same gap. */
  private record Phase(int calls, long gapNanos) {
    long nanos() {
      return calls * gapNanos;
    }
  }

  private final Random random = new Random(1);
  private final Window window = new Window(COST, () -> 0);

  @Test
  void denseAndSparsePhasesKeepTheirShares() {
    assertUnbiased(false, 5, new Phase(500, 12_000), new Phase(50, 120_000));
  }

  @ParameterizedTest
  @ValueSource(longs = {80, 400, 2500, 40_000})
  void aSteadyLoopHasItsRate(long gapNanos) {
    assertUnbiased(true, 10, new Phase(1000, gapNanos));
  }

  @Test
  void aShortLoopBetweenPausesIsNotTakenForASteadyOne() {
    assertUnbiased(true, 15, new Phase(1, 500_000), new Phase(20, 80));
  }

  @Test
  void aLongLoopBetweenPausesHasItsRate() {
    assertUnbiased(true, 15, new Phase(1, 8_000_000), new Phase(50_000, 150));
  }

  /** Checks the last phase, and any other that has many calls. */
  private void assertUnbiased(boolean isCalibrated, double percent, Phase... phases) {
    long round = Arrays.stream(phases).mapToLong(Phase::nanos).sum();
    // The rate limiter starts with open cycles, from which it learns the program's pauses.
    for (int i = 0; i < 20; i++) {
      sample(phases, random.nextLong(round), isCalibrated, new double[phases.length]);
    }
    double[] estimates = new double[phases.length];
    for (int i = 0; i < WINDOWS; i++) {
      sample(phases, random.nextLong(round), isCalibrated, estimates);
    }
    for (int i = 0; i < phases.length; i++) {
      if (phases[i].calls() > 1) {
        double truth = (double) WINDOWS * CYCLE / round * phases[i].calls();
        assertThat(estimates[i]).isCloseTo(truth, withinPercentage(percent));
      }
    }
  }

  private void sample(Phase[] phases, long offset, boolean isCalibrated, double[] estimates) {
    int phase = 0;
    for (; offset >= phases[phase].nanos(); phase++) {
      offset -= phases[phase].nanos();
    }
    long call = offset / phases[phase].gapNanos();
    long now = -(offset % phases[phase].gapNanos());
    IntArrayList phaseOfHit = new IntArrayList();
    window.open(0, LENGTH);
    while (window.hits() <= ALLOWANCE && now + phases[phase].gapNanos() < window.endNanos()) {
      now += phases[phase].gapNanos();
      window.hit(1, now + COST / 2, 0, 0);
      phaseOfHit.add(phase);
      now += cost(isCalibrated);
      if (isCalibrated) {
        window.calibrationHit(1, now + COST / 2);
        now += cost(true);
      }
      if (++call == phases[phase].calls()) {
        call = 0;
        phase = (phase + 1) % phases.length;
      }
    }
    window.close(window.hits() > ALLOWANCE ? now : Math.max(now, window.endNanos()), CYCLE);
    for (int hit = 0; hit < window.hits(); hit++) {
      estimates[phaseOfHit.get(hit)] += window.scale(hit);
    }
  }

  private long cost(boolean isInterrupted) {
    long interruption = isInterrupted && random.nextInt(50) == 0 ? random.nextLong(3 * COST) : 0;
    return COST + (long) random.nextGaussian(0, 400) + interruption;
  }
}
