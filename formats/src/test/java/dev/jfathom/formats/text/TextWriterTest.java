package dev.jfathom.formats.text;

import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.options;
import static org.assertj.core.api.Assertions.assertThat;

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
