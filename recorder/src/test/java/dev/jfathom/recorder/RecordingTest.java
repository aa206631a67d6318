package dev.jfathom.recorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfileBuilder;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.recorder.support.Machine;
import dev.jfathom.recorder.support.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("external")
class RecordingTest {
  private static final RecordingOptions UNTIL_STOPPED = options(Duration.ofMillis(5), null);

  @BeforeEach
  void checkMachine() {
    Machine.needsTool("gcc");
    Machine.needsPerf();
  }

  @Test
  void samplesAccountForTheCpuTimeOfTheRecordedSpan() throws Exception {
    try (Workload target = Workload.start("marked");
        Recording recording = Recording.attach(target.pid(), UNTIL_STOPPED)) {
      Profile profile =
          recording.run(progress -> {
            if (progress.samples() >= 150) {
              recording.stop();
            }
          });

      // The upper bound is wide because the task clock also counts time stolen by a hypervisor.
      assertThat(Outcome.of(profile).sampledShare()).isBetween(0.9, 1.6);
      assertThat(profile.info().program()).isEqualTo("workload");
      assertThat(profile.info().pid()).isEqualTo(target.pid());
      assertThatThrownBy(() -> recording.run(_ -> {})).isInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void slicesFollowEachOtherAndHoldEverySampleOnce() throws Exception {
    List<Profile> slices = new ArrayList<>();
    AtomicLong counted = new AtomicLong();
    try (Workload target = Workload.start("marked");
        Recording recording = Recording.attach(target.pid(), UNTIL_STOPPED)) {
      Consumer<Progress> stopper =
          progress -> {
            counted.set(progress.samples());
            if (progress.samples() >= 150 && slices.size() >= 3) {
              recording.stop();
            }
          };
      Profile last = recording.run(stopper, Duration.ofMillis(100), slices::add);
      slices.add(last);
    }

    ProfileBuilder builder = ProfileBuilder.takeOver(slices.getFirst());
    for (int index = 1; index < slices.size(); index++) {
      assertThat(slices.get(index).info().start()).isEqualTo(slices.get(index - 1).info().end());
      builder.append(slices.get(index));
    }
    Profile whole = builder.build();
    assertThat(Quality.of(whole).samples()).isGreaterThanOrEqualTo(counted.get());
    assertThat(Outcome.of(whole).sampledShare()).isBetween(0.9, 1.6);
    assertThat(whole.threads()).extracting(ProfiledThread::tid).doesNotHaveDuplicates();
  }

  @Test
  void endsWhenTheTargetExitsAndKeepsItsCpuTime() throws Exception {
    try (Workload target = Workload.start("marked");
        Recording recording = Recording.attach(target.pid(), UNTIL_STOPPED)) {
      Profile profile =
          recording.run(progress -> {
            if (progress.samples() >= 20) {
              target.kill();
            }
          });

      assertThat(profile.info().targetCpuTime()).isGreaterThan(Duration.ofMillis(50));
    }
  }

  @Test
  void aFailureEndsTheRecordingAndKeepsItsSamples() throws Exception {
    try (Workload target = Workload.start("marked");
        Recording recording = Recording.attach(target.pid(), UNTIL_STOPPED)) {
      Profile profile =
          recording.run(progress -> {
            if (progress.samples() >= 20) {
              throw new OutOfMemoryError("no room");
            }
          });

      assertThat(profile.samples().size()).isGreaterThanOrEqualTo(20);
      assertThat(profile.info().findings().getFirst().detail())
          .isInstanceOfSatisfying(
              Detail.CutShort.class, cut -> assertThat(cut.cause()).contains("no room"));
    }
  }

  @Test
  void samplesThreadsOfATenthOfTheInterval() throws Exception {
    RecordingOptions options = options(Duration.ofMillis(10), Duration.ofMillis(2500));
    try (Workload target = Workload.start("brief");
        Recording recording = Recording.attach(target.pid(), options)) {
      Profile profile = recording.run(_ -> {});

      // Four threads inherit each random period, so their samples are correlated.
      double expected = profile.info().targetCpuTime().toNanos() / 10e6;
      assertThat(Outcome.of(profile).sampledShare()).isCloseTo(1, within(6 / Math.sqrt(expected)));
    }
  }

  @Test
  void unsampledTimeBelongsToTheProcessThatUsedIt() {
    RecordingOptions suspending =
        new RecordingOptions(Duration.ofMillis(5), null, false, false, EngineChoice.STOP);
    try (Recording recording = Recording.launch(Workload.command("traced", "600"), suspending)) {
      Profile profile = recording.run(_ -> {});

      // The child has a tracer, so it cannot be suspended, and its parent only waits.
      Map<Boolean, Integer> byIsChild = new HashMap<>(Map.of(true, 0, false, 0));
      for (int row = 0; row < profile.samples().size(); row++) {
        ProfiledThread thread = profile.threads().get(profile.samples().thread(row));
        boolean isChild = thread.pid() != recording.pid() && thread.program().equals("workload");
        byIsChild.merge(isChild, profile.samples().count(row), Integer::sum);
      }
      assertThat(Outcome.of(profile).sampledShare()).isLessThan(0.1);
      assertThat(byIsChild.get(true)).isGreaterThan(2 * byIsChild.get(false));
    }
  }

  @Test
  void countsALaunchedCommandsChildren() {
    try (Recording recording = Recording.launch(Workload.command("family", "300"), UNTIL_STOPPED)) {
      Profile profile = recording.run(_ -> {});

      assertThat(recording.awaitExit()).isEqualTo(3);
      assertThat(profile.info().targetCpuTime().toMillis()).isBetween(570L, 700L);
      assertThat(Outcome.of(profile).sampledShare()).isBetween(0.85, 1.6);
      assertThat(profile.threads().stream().map(ProfiledThread::pid).distinct()).hasSize(2);
    }
  }

  @Test
  void aCommandOutlivesTheDurationUntilItIsSignalled() {
    Duration limit = Duration.ofMillis(50);
    RecordingOptions options = options(Duration.ofMillis(10), limit);
    try (Recording recording = Recording.launch(List.of("sleep", "600"), options)) {
      Profile profile = recording.run(_ -> {});
      recording.signal(Recording.Signal.TERM);

      assertThat(recording.awaitExit()).isEqualTo(143);
      assertThat(profile.info().duration()).isGreaterThanOrEqualTo(limit);
    }
  }

  @Test
  void refusesOptionsOutOfRange() {
    assertThatThrownBy(() -> options(Duration.ofNanos(99_999), null))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("from 100us to 10s");
    assertThatThrownBy(() -> options(Duration.ofMillis(1), Duration.ZERO))
        .hasMessageContaining("duration");
  }

  private static RecordingOptions options(Duration interval, Duration duration) {
    return new RecordingOptions(interval, duration, false, false, EngineChoice.AUTO);
  }
}
