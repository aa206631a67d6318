package dev.jfathom.cli.top;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.profile.Activity;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ViewOptions;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HistoryTest {
  @Test
  void keepsTheLatestSlicesWithNoGapHoweverLongItRuns() {
    History history = new History(ViewOptions.DEFAULT, 40_000);
    for (int second = 0; second < 1000; second++) {
      history.add(new Slice(second).cpu("job " + second, 10, "Job" + second + ".run").build());
      Profile kept = history.collected().orElseThrow();
      int seconds = (int) kept.info().duration().toSeconds();
      assertThat(seconds).isBetween(Math.min(second + 1, 20), 60);
      assertThat(kept.info().end()).isEqualTo(Instant.ofEpochSecond(second + 1));
      assertThat(kept.samples().size()).isEqualTo(seconds);
      assertThat(kept.frames().size()).isEqualTo(seconds);
      Digest all = history.read(true).orElseThrow().digest();
      assertThat(all.events().getFirst().methods()).hasSize(seconds);
    }
  }

  @Test
  void tellsTheRuntimesWorkByFunctionsAndThenByThreads() {
    assertThat(activity("VM Thread", "VMThread::run;VM_GenCollectForAllocation::doit"))
        .isEqualTo(Activity.GARBAGE_COLLECTION);
    assertThat(activity("VM Thread", "libjvm")).isEqualTo(Activity.GARBAGE_COLLECTION);
    assertThat(activity("VM Thread", "VMThread::run;VM_ThreadDump::doit"))
        .isEqualTo(Activity.APPLICATION);
    assertThat(activity("ZWorkerYoung#0", "libjvm")).isEqualTo(Activity.GARBAGE_COLLECTION);
    assertThat(activity("java", "CompileBroker::compiler_thread_loop;malloc"))
        .isEqualTo(Activity.COMPILATION);
    assertThat(activity("G1 fan club", "Club.run;write")).isEqualTo(Activity.APPLICATION);
    assertThat(activity("main", "Shop.main;VM_G1CollectForAllocation::doit_prologue"))
        .isEqualTo(Activity.GARBAGE_COLLECTION);
  }

  private static Activity activity(String thread, String stack) {
    Digest digest = Digest.of(new Slice(0).cpu(thread, 10, stack).build(), ViewOptions.DEFAULT);
    return Stream.of(Activity.values())
        .filter(activity -> digest.cpuNanos(activity) > 0)
        .findFirst()
        .orElseThrow();
  }
}
