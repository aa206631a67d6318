package dev.jfathom.recorder.collect;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Times are in milliseconds. */
class NameHistoryTest {
  private static final String PREFIX = "a long name for";

  private final NameHistory history = new NameHistory();

  @Test
  void aRenameEventTellsWhenALongNameChanged() {
    read(PREFIX + " red", 0);
    history.renamedInKernel(PREFIX, nanos(30));
    read(PREFIX + " green", 60);

    assertThat(nameAt(29.9)).isEqualTo(PREFIX + " red");
    assertThat(nameAt(30.1)).isEqualTo(PREFIX + " green");
  }

  @Test
  void aRenameEventAfterTheSampleWasWalkedCounts() {
    read(PREFIX + " red", 0);
    read(PREFIX + " green", 60);
    NameHistory.Moment moment = history.momentOf(nanos(40));
    history.renamedInKernel(PREFIX, nanos(50));

    assertThat(moment.name()).isEqualTo(PREFIX + " red");
  }

  @Test
  void aNameThatWasNeverReadIsTheKernelsAndSaysIfItMayBeCut() {
    read("idle", 0);
    history.renamedInKernel("short", nanos(10));
    history.renamedInKernel(PREFIX, nanos(20));
    history.renamedInKernel("idle", nanos(30));
    read("idle", 60);

    assertThat(nameAt(15)).isEqualTo("short");
    assertThat(nameAt(25)).isEqualTo(PREFIX + "...");
    assertThat(nameAt(35)).isEqualTo("idle");
  }

  @Test
  void withoutAnEventASampleBetweenDifferentReadingsGetsNeither() {
    read("red", 0);
    read("red", 60);
    read("green", 120);
    read("green", 180);

    assertThat(nameAt(30)).isEqualTo("red");
    assertThat(nameAt(70)).isEqualTo(NameHistory.UNKNOWN);
    assertThat(nameAt(150)).isEqualTo("green");
  }

  @Test
  void equalReadingsProveNothingIfNamesLastLessThanTheTimeBetweenThem() {
    read("idle", 0);
    read("busy", 2);
    read("idle", 4);
    read("idle", 60);

    assertThat(history.changesOften(nanos(60))).isTrue();
    assertThat(nameAt(30)).isEqualTo(NameHistory.UNKNOWN);
    assertThat(history.changesOften(nanos(60_000))).isFalse();
  }

  @Test
  void aFirstReadingCountsForEarlierSamplesUnlessItsNameWasBrief() {
    read("green", 40);
    NameHistory.Moment moment = history.momentOf(nanos(0));
    read("green", 60);
    assertThat(moment.name()).isEqualTo("green");

    read("blue", 80);
    assertThat(moment.name()).isEqualTo(NameHistory.UNKNOWN);
  }

  @Test
  void oldRenamingsAreForgotten() {
    for (int i = 0; i < 1000; i++) {
      history.renamedInKernel("request " + i, nanos(i / 10.0));
    }

    assertThat(nameAt(99.85)).isEqualTo("request 998");
    assertThat(nameAt(0.15)).isEqualTo(NameHistory.UNKNOWN);
  }

  private void read(String name, double millis) {
    history.read(name, nanos(millis));
  }

  private String nameAt(double millis) {
    return history.momentOf(nanos(millis)).name();
  }

  private static long nanos(double millis) {
    return Math.round((1000 + millis) * 1e6);
  }
}
