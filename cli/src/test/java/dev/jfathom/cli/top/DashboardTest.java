package dev.jfathom.cli.top;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.cli.top.terminal.Key;
import dev.jfathom.cli.top.terminal.Keys;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.view.ViewOptions;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DashboardTest {
  private static final String DOWN = "\033[B";
  private static final String ESCAPE = "\033";

  private final History history = new History(ViewOptions.DEFAULT, History.DEFAULT_BYTES);
  private final Dashboard dashboard = new Dashboard(history, ViewOptions.DEFAULT, 2);

  private static Slice shop(int second) {
    return new Slice(second)
        .cpu("main", 500, "Shop.main;Shop.buy;java/util/HashMap.get")
        .cpu("main", 100, "Shop.main;Shop.list;Shop.list;java/util/HashMap.get")
        .cpu("main", 100, "Shop.main;Shop.list")
        .cpu("GC Thread#0", 200, "WorkerThread::run")
        .cpu("C2 CompilerThre", 100, "Compile::Optimize")
        .wall("main", 0, 300, ThreadState.SLEEPING, "Shop.main;java/lang/Thread.sleep;futex")
        .wall("main", 300, 1000, ThreadState.RUNNING, "Shop.main;Shop.buy;java/util/HashMap.get")
        .wall("clerk", 0, 1000, ThreadState.BLOCKED, "Clerk.run;Monitor::enter;futex")
        .wall("GC Thread#0", 0, 1000, ThreadState.SLEEPING, "Semaphore::wait;futex");
  }

  @Test
  void inlinedCodeIsNamedAfterItsMethodWithThoseInlinedIntoIt() {
    history.add(new Slice(0).cpu("main", 600, "Shop.main;Shop.buy;[inlined code]Cart.add").build());
    history.add(
        new Slice(1)
            .cpu("main", 400, "Shop.main;Shop.buy;[inlined code]Cart.sum")
            .wall("main", 0, 400, ThreadState.RUNNING, "Shop.main;Shop.buy;[inlined code]Cart.sum")
            .build());

    assertThat(screen(100, 17))
        .containsPattern("100%.* Shop.buy \\[inlined code]  its own code, or Cart.add, Cart.sum")
        .containsPattern("main +Shop.buy \\[inlined code]");
  }

  @Test
  void methodsOfAnotherRuntimeAreChargedTheirWaits() {
    history.add(
        new Slice(0)
            .cpu("main", 400, "Cart->main;Cart->add")
            .wall("main", 0, 1000, ThreadState.SLEEPING, "Cart->main;Cart->wait;futex")
            .build());

    assertThat(screen(100, 17))
        .containsPattern("100% +100% .* Cart->add")
        .containsPattern("sleeping +main +Cart->wait");
    assertThat(press("e")).containsPattern("100% +100% .* Cart->wait").doesNotContain("futex");
  }

  @Test
  void laysOutAUsualTerminal() {
    history.add(shop(0).build());
    assertThat(screen(80, 17))
        .isEqualTo(
            """
            Shop  pid 42  HotSpot 25  engine perf                                    0:00:01
            CPU 100% [||||||||||gggjj               ]  app 70.0%  GC 20.0%  JIT 10.0%
            Threads 3  1 running  1 blocked  0 parked  1 sleeping
            [cpu] wall   last 1 s, 100 samples  1 note under ?
              SELF*   TOTAL              METHOD                                         1/6
              60.0%   60.0%  ||||||||||  java/util/HashMap.get
              20.0%   20.0%  |||         WorkerThread::run
              10.0%   20.0%  ||          Shop.list
              10.0%   10.0%  ||          Compile::Optimize
                  -   70.0%              Shop.main
                  -   50.0%              Shop.buy
               CPU*  STATE     THREAD           CURRENT FRAME                             4
              70.0%  running   main             HashMap.get < Shop.buy
              20.0%  sleeping  GC Thread#0      Semaphore::wait
              10.0%  ended     C2 CompilerThre  Compile::Optimize
                  -  blocked   clerk            Clerk.run
            ? help q quit Tab table Enter open s sort / filter e event p pause w save
            """);
  }

  @Test
  void everyViewFillsEverySizeAndOverflowsNone() {
    for (String keys : List.of("", "", "\r", "\t", "\r", "z", "p", "/日本", "\r?")) {
      press(keys);
      for (int rows : new int[] {1, 2, 3, 5, 7, 9, 12, 15, 16, 50}) {
        for (int width : new int[] {1, 2, 5, 9, 28, 47, 48, 58, 80, 121, 300}) {
          assertThat(dashboard.render(width, rows)).hasSize(rows).allMatch(l -> l.width() <= width);
        }
      }
      history.add(shop(0).cpu("日本語のスレッド", 10, "Shop.日本語のとても長い名前").build());
    }
  }

  @Test
  void narrowScreensKeepTheSortedColumnAndDropPackages() {
    history.add(shop(0).build());
    assertThat(screen(24, 2)).isEqualTo("  SELF*  METHOD     1/6\n  60.0%  HashMap.get\n");
    press("s");
    assertThat(screen(24, 2)).isEqualTo(" TOTAL*  METHOD     1/6\n  70.0%  Shop.main\n");
  }

  @Test
  void namesStayTextAndColumnsStayAligned() {
    Slice slice = new Slice(0);
    for (String name : List.of("日本語", "e\u0301e\u0301", "\033[2J\n", "x日本語日本語日本語日本語")) {
      slice.wall(name, 0, 1000, ThreadState.PARKED, "Odd.\033c");
    }
    history.add(slice.build());
    assertThat(screen(80, 24))
        .doesNotContain(ESCAPE)
        .contains("  日本語" + " ".repeat(12) + "Odd.\\u001bc\n")
        .contains("  e\u0301e\u0301" + " ".repeat(16) + "Odd.")
        .contains("  \\u001b[2J\\n" + " ".repeat(7) + "Odd.")
        .contains("  x日本語日本語..   Odd.");
  }

  @Test
  void wallChargesWaitsToJavaAndLeavesOutIdleVmThreads() {
    history.add(shop(0).build());
    assertThat(press("e"))
        .contains("[wall]", "200 samples", "running   main", "HashMap.get < Shop.buy")
        .containsPattern("50.0% +50.0% .* Clerk.run")
        .containsPattern("15.0% +15.0% .* java/lang/Thread.sleep")
        .doesNotContain("futex");
  }

  @Test
  void callersOpenOneAfterAnotherAndRecursionCountsOnce() {
    history.add(shop(0).build());
    assertThat(press("\r"))
        .contains("Callers of java/util/HashMap.get  self 60.0%  total 60.0%")
        .containsPattern("83.3% +50.0% .* Shop.buy\n +16.7% +10.0% .* Shop.list\n");
    assertThat(press(DOWN + "\r")).containsPattern("100% +20.0% .* Shop.main\n\n");
    assertThat(press("\r")).contains("no callers");
    press("\033[D\033OD");
    assertThat(press(ESCAPE)).contains("SELF*");
  }

  @Test
  void aThreadOpensToItsWholeStack() {
    history.add(shop(0).build());
    assertThat(press("\ts" + DOWN + "\r"))
        .containsPattern("Stack of clerk tid=\\d+  blocked")
        .containsSubsequence("native       futex", "Monitor::enter", "Clerk.run  A.java:7");
  }

  @Test
  void aFilterTakesAnyLetterAndDotsForSlashes() {
    history.add(shop(0).build());
    assertThat(press("/UTIL.hashq")).contains("Filter: UTIL.hashq", "nothing matches");
    assertThat(press("\177\r")).contains("/UTIL.hash  1/1").doesNotContain("Shop.list");
    assertThat(press(ESCAPE)).contains("Shop.list");
    assertThat(press("\t/blocked")).contains("clerk").doesNotContain("GC Thread#0");
  }

  @Test
  void theSelectionFollowsItsRow() {
    history.add(shop(0).build());
    press(DOWN + DOWN);
    history.add(new Slice(1).cpu("main", 1000, "Shop.main;Shop.list").build());
    assertThat(press("\r")).contains("Callers of Shop.list");
  }

  @Test
  void aPauseKeepsBothSpansWhileRecordingGoesOn() {
    history.add(shop(0).build());
    press("p");
    history.add(new Slice(1).cpu("main", 1000, "Shop.later").build());
    assertThat(press("a")).contains("PAUSED", "all collected: 1 s").doesNotContain("Shop.later");
    assertThat(press(" ")).contains("all collected: 2 s", "Shop.later");
  }

  @Test
  void oldSlicesLeaveTheRecentFigures() {
    history.add(new Slice(0).cpu("main", 1000, "Shop.early").build());
    IntStream.rangeClosed(1, 5).forEach(second -> history.add(shop(second).build()));
    assertThat(press("")).contains("last 5 s, 500 samples").doesNotContain("Shop.early");
    assertThat(press("a")).containsPattern("16.7% .* Shop.early");
  }

  @Test
  void aThreadWhoseRowsStopHasEnded() {
    history.add(
        shop(0)
            .cpu("brief", 100, "Job.run")
            .wall("brief", 0, 100, ThreadState.RUNNING, "Job.run")
            .wall("late", 0, 1300, ThreadState.PARKED, "Job.await")
            .build());
    assertThat(press("")).contains("Threads 4", "ended     brief", "running   main");
  }

  @Test
  void allocationsGoByBytesAndClassesHaveCallers() {
    history.add(
        shop(0)
            .alloc("main", 3 << 20, "Shop.buy;int[]")
            .alloc("main", 1 << 20, "Shop.list;int[]")
            .build());
    press("ee");
    assertThat(screen(120, 24)).contains("SELF BYTES").containsPattern("75.0% +3 MiB .* Shop.buy");
    assertThat(press("s\r")).contains("Callers of int[]").containsPattern("25.0% .* Shop.list");
  }

  @Test
  void helpHasTheKeysAndTheNotes() {
    history.add(shop(0).build());
    assertThat(press("?")).contains("pause the display", "Note: A note.");
  }

  @Test
  void keysWithNoMeaningAreSwallowedWhole() {
    assertThat(Keys.decode("\033[1;5q\033[[A\033OP\033q\033[15~\0\033\033[A"))
        .containsExactly(Key.Named.ESCAPE, Key.Named.UP);
  }

  private String press(String keys) {
    for (Key key : Keys.decode(keys)) {
      dashboard.render(80, 24);
      dashboard.press(key);
    }
    return screen(80, 24);
  }

  private String screen(int width, int rows) {
    return dashboard.render(width, rows).stream()
        .map(line -> line.toString().stripTrailing() + "\n")
        .collect(Collectors.joining());
  }
}
