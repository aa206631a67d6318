package dev.jfathom.formats.text;

import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.formats.TestProfile;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextWriterTest {
  private final TestProfile profile =
      new TestProfile()
          .add(10, java("main"), java("fib"))
          .add(20, java("main"), java("fib"), java("fib"), java("add"))
          .thread("worker")
          .add(70, java("add"));

  @Test
  void theSummaryCountsRecursionOnce() throws IOException {
    assertThat(profile.write("summary"))
        .isEqualTo(
            """
            Demo, cpu: 100 samples of 10 ms

            Hottest methods by self time
                self   total  samples  method
               90.0%   90.0%       90  app/App.add
               10.0%   30.0%       10  app/App.fib

            Hottest methods by total time
                self   total  samples  method
               90.0%   90.0%       90  app/App.add
               10.0%   30.0%       30  app/App.fib
                  0%   30.0%       30  app/App.main
            """);
  }

  @Test
  void flatByThreadPutsTheBusiestFirstAndSaysWhatItOmits() throws IOException {
    assertThat(profile.write("flat=1", options().threads(true).total(true).title("Nightly")))
        .isEqualTo(
            """
            Nightly, cpu: 100 samples of 10 ms

            === [worker tid=2] 700,000,000 ns (70.0%)

            Hottest methods by self time
                self   total             ns  method
               70.0%   70.0%    700,000,000  app/App.add

            === [main tid=1] 300,000,000 ns (30.0%)

            Hottest methods by self time
                self   total             ns  method
               20.0%   20.0%    200,000,000  app/App.add
                                             ... and 1 more
            """);
  }

  @Test
  void tracesListTheHottestStacksLeafFirst() throws IOException {
    assertThat(profile.write("traces=1", options().include(List.of("*main"))))
        .isEqualTo(
            """
            Demo, cpu: 100 samples of 10 ms, 70 left out by -I or -X

            --- 20 samples (66.7%)
              app/App.add
              app/App.fib
              app/App.fib
              app/App.main

            ... and 1 more stack
            """);
  }

  @Test
  void everyEventHasASection() throws IOException {
    assertThat(TestProfile.everyEvent().write("flat").lines())
        .containsSubsequence(
            "Demo, cpu: 10 samples of 10 ms",
            "Hottest methods by self time",
            "Demo, wall: 4 samples of 50 ms",
            "Hottest methods by self wall-clock time",
            "Demo, lock: 2 samples standing for 7 ms",
            "Classes by waiting time",
            "Demo, alloc: 5 samples standing for 10 MiB",
            "Demo, page-faults: 4 samples of 100 events",
            "Hottest methods by self count");
  }

  @Test
  void theSummaryOfWallClockTimeChargesAWaitToItsJavaMethod() throws IOException {
    Frame futex = TestProfile.inLibrary(FrameKind.KERNEL, "", "futex");
    TestProfile waits =
        new TestProfile()
            .event(TestProfile.WALL)
            .add(1, java("run"))
            .add(6, java("run"), java("lock"), futex)
            .add(3, futex);

    assertThat(waits.write("summary"))
        .contains(
            """
            Java methods by wall-clock time, with their native code and waits
                self   total  samples  method
               60.0%   60.0%        6  app/App.lock
               10.0%   70.0%        1  app/App.run

            """);
  }

  @Test
  void sharesGoByWeightAndAClassIsNoMethod() throws IOException {
    assertThat(TestProfile.everyEvent().write("flat,traces=1"))
        .contains(
            """
            Classes by allocation
                self   total    error  samples       amount  class
               85.0%   85.0%   +-41.4        2      8.5 MiB  byte[]
               15.0%   15.0%   +-41.4        3      1.5 MiB  java.lang.String

            Hottest methods by self allocation
                self   total    error  samples       amount  method
               80.0%    100%   +-41.7        1        8 MiB  app/App.run
               20.0%   20.0%   +-41.7        4        2 MiB  app/App.many

            --- 1 sample, 8 MiB (80.0% +-41.7)
              byte[]_[k]
            """);
  }

  @Test
  void totalIsInTheUnitOfEachEvent() throws IOException {
    assertThat(TestProfile.everyEvent().write("traces=1", options().total(true)))
        .containsSubsequence(
            "--- 60,000,000 ns", "--- 7,000,000 ns", "--- 8,388,608 bytes", "--- 400 events");
  }

  @Test
  void collapsedStacksHoldTheFirstEventByCountOrWeight() throws IOException {
    TestProfile two =
        new TestProfile()
            .event(TestProfile.LOCK)
            .addWeighing(2, 12_345, java("a"))
            .event(TestProfile.CPU)
            .add(1, java("b"));
    assertThat(two.write("collapsed")).isEqualTo("app/App.a 2\n");
    assertThat(two.write("collapsed", options().total(true))).isEqualTo("app/App.a 12345\n");
  }

  @Test
  void bareStacksGetNoEventOrInterval() throws IOException {
    assertThat(new TestProfile().onlyStacks().add(7, java("a")).write("flat"))
        .startsWith("Demo: 7 samples\n");
  }

  @Test
  void theSummaryStaysShortWithManyThreads() throws IOException {
    for (int thread = 0; thread < 100; thread++) {
      profile.thread("pool").add(1, java("work"));
    }
    assertThat(profile.write("summary", options().threads(true)))
        .endsWith("... and 92 more threads; -o flat lists them all\n");
  }

  @Test
  void anEmptyProfileIsOnlyAHeading() throws IOException {
    assertThat(new TestProfile().write("summary,flat,traces"))
        .isEqualTo("Demo, cpu: 0 samples of 10 ms\n");
  }

  @Test
  void hostileNamesCannotSteerATerminal() throws IOException {
    assertThat(TestProfile.hostile().write("summary,flat,traces", options().threads(true)))
        .contains("  " + TestProfile.HOSTILE_AS_TEXT + "\n")
        .doesNotContainPattern("[\\p{Cc}\\p{Cf}?&&[^\n]]");
  }

  @Test
  void ranksTheDeepestStack() throws IOException {
    assertThat(TestProfile.deepest().write("summary,traces"))
        .contains("0%    100%        1  app/App.recurse\n")
        .hasLineCount(65_536 + 12);
  }
}
