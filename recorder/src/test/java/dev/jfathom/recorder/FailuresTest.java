package dev.jfathom.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.recorder.collect.Collector;
import dev.jfathom.recorder.collect.CpuSamples;
import dev.jfathom.recorder.source.Source;
import dev.jfathom.recorder.support.Machine;
import dev.jfathom.recorder.support.Workload;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real recording, in which one step starts to fail once there are samples to lose. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("external")
class FailuresTest {
  private static final RecordingOptions OPTIONS =
      new RecordingOptions(Duration.ofMillis(1), null, false, false, EngineChoice.AUTO);
  private static final Duration SLICE = Duration.ofMillis(30);
  private static final String CONSUMER = "the consumer of slices";

  private static Workload target;

  private final List<Profile> slices = new ArrayList<>();
  private CpuSamples samples;
  private Recording recording;
  private String brokenStep;
  private long samplesAtFailure;

  @BeforeAll
  static void startTarget() throws Exception {
    Machine.needsTool("gcc");
    Machine.needsPerf();
    target = Workload.start("marked");
  }

  @AfterAll
  static void endTarget() throws Exception {
    if (target != null) {
      target.close();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "beforeDrain",
        "stop",
        "lost",
        "findings",
        "afterDrain",
        "close",
        "cpuUse",
        "hasExited",
        CONSUMER
      })
  void noSampleIsLostWhenThisFails(String step) {
    open(step, OPTIONS);

    Profile last = recording.run(_ -> {}, SLICE, this::take);
    slices.add(last);

    assertThat(last.info().findings().getFirst().detail())
        .isInstanceOfSatisfying(
            Detail.CutShort.class, cut -> assertThat(cut.cause()).contains(step));
    assertThat(slices.stream().mapToLong(slice -> Quality.of(slice).samples()).sum())
        .isPositive()
        .isGreaterThanOrEqualTo(samplesAtFailure)
        .isEqualTo(samples.count());
  }

  /** A wait is recorded when it ends or when its source is flushed. The wait here never ends. */
  @Test
  void aSourceIsFlushedAlthoughAnotherHasFailed() {
    Event wall = new Event(Event.Kind.WALL, "wall", Duration.ofMillis(1).toNanos());
    List<Event> events = List.of(OPTIONS.events().getFirst(), wall);
    open("beforeDrain", new RecordingOptions(events, null, false, false, EngineChoice.AUTO));

    Profile profile = recording.run(_ -> {});

    assertThat(profile.info().findings().getFirst().detail()).isInstanceOf(Detail.CutShort.class);
    assertThat(Quality.of(profile.only(profile.series().getLast())).states().keySet())
        .anyMatch(state -> state != ThreadState.RUNNING);
  }

  private void open(String step, RecordingOptions options) {
    brokenStep = step;
    int pid = target.pid();
    Collector collector = Collector.attach(pid, false, false);
    samples = new CpuSamples(collector);
    Sources sources = Sources.open(pid, options, collector, samples);
    sources.add(breakable(Source.class, () -> {}), "");
    RecordedProcess process = breakable(RecordedProcess.class, new AttachedProcess(pid));
    recording = new Recording(process, options, collector, samples, sources);
  }

  private void take(Profile slice) {
    enter(CONSUMER);
    slices.add(slice);
    if (hasSamples() && List.of("stop", "close").contains(brokenStep)) {
      recording.stop();
    }
  }

  /** Calls the real method first, so that a failed close still frees what it should. */
  private <T> T breakable(Class<T> type, T real) {
    InvocationHandler handler =
        (_, method, arguments) -> {
          Object result = method.invoke(real, arguments);
          enter(method.getName());
          return result;
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private void enter(String step) {
    if (step.equals(brokenStep) && hasSamples()) {
      samplesAtFailure = samples.count();
      throw new StackOverflowError(step);
    }
  }

  private boolean hasSamples() {
    return samples.count() >= 10;
  }
}
