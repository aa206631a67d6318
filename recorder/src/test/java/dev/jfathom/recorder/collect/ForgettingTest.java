package dev.jfathom.recorder.collect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.recorder.support.Machine;
import dev.jfathom.recorder.support.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Checks that a long recording forgets the frames and threads that it no longer needs. */
@Tag("external")
class ForgettingTest {
  private static final Duration INTERVAL = Duration.ofMillis(10);
  private static final int MANY = 20_000;

  /** Linux gives no thread such an id. */
  private static final int NO_SUCH_THREAD = 1 << 22;

  private Workload target;
  private Collector collector;
  private Stacks stacks;

  @BeforeEach
  void attach() throws IOException {
    Machine.needsTool("gcc");
    target = Workload.start("idle", "0");
    collector = Collector.attach(target.pid(), false, false);
    collector.newSeries(Event.cpu(INTERVAL));
    stacks = collector.stacks();
  }

  @AfterEach
  void close() {
    collector.close();
    target.close();
  }

  @Test
  void framesThatFellOutOfUseAreDroppedAndAKeptStackKeepsItsNames() {
    KeptStack root = stacks.unsampled("a cause");
    KeptStack last = root;
    for (int i = 1; i <= MANY; i++) {
      last = stacks.push(root, FrameKind.CLASS, "Class" + i);
    }
    cut();
    collector.forgetUnusedFrames(MANY / 2);
    assertThat(cut().frames().size()).as("while most are in use").isGreaterThan(MANY);

    collector.forgetUnusedFrames(10);
    int stack = stacks.numberOf(last);
    Profile later = cut();

    assertThat(later.frames().size()).isLessThan(10);
    assertThat(names(later, stack)).containsExactly("Class" + MANY, "a cause", "[unsampled]");
  }

  @Test
  void threadsWhoseExitWasNeverToldAreDropped() {
    KeptThread first = collector.threadNow(target.pid(), target.pid());
    for (int i = 0; i < MANY / 4; i++) {
      collector.threadNow(target.pid(), NO_SUCH_THREAD + i);
    }

    assertThat(collector.threads().size()).isLessThan(MANY / 16);
    assertThat(collector.threadNow(target.pid(), target.pid())).isSameAs(first);
  }

  @Test
  @Timeout(60)
  void aProcessWhoseExitWasNeverToldIsDropped() throws InterruptedException {
    Target first = collector.targets().get(target.pid());
    target.kill();

    while (first.equals(collector.targets().get(target.pid()))) {
      collector.poll();
      Thread.sleep(INTERVAL);
    }

    assertThat(first.isReaped()).isTrue();
  }

  private Profile cut() {
    return collector.cut(RecordingInfo.unknown("slice"));
  }

  private static List<String> names(Profile profile, int stack) {
    List<String> names = new ArrayList<>();
    for (int at = stack; at != StackTable.EMPTY; at = profile.stacks().parent(at)) {
      names.add(profile.frames().get(profile.stacks().frame(at)).routine().name());
    }
    return names;
  }
}
