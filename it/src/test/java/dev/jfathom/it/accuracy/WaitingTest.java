package dev.jfathom.it.accuracy;

import static dev.jfathom.it.accuracy.Profiled.assertAtLeast;
import static dev.jfathom.it.accuracy.Profiled.assertShare;
import static dev.jfathom.it.harness.JvmFlags.SEALED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.SystemCalls;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.recorder.EngineChoice;
import dev.jfathom.recorder.Events;
import dev.jfathom.recorder.Recording;
import dev.jfathom.recorder.RecordingOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Wall-clock time and lock contention go where the workloads say, and no wait is disturbed. */
class WaitingTest {
  private static final int UNTIL_INPUT_ENDS = 0;

  private static final int QUEUES_SECONDS = 3;

  /** More threads than one poll reads. */
  private static final int IDLE_THREADS = 200;

  private static final Map<String, String> WAITS =
      Map.of(
          "sleeper",
          "Waits.sleep",
          "parker",
          "Waits.park",
          "blocked",
          "Waits.block",
          "reader",
          "Waits.read",
          "idle-199",
          "Waits.idle");

  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void everyThreadGetsTheSameWeight(Jdk jdk) {
    try (Running target = Workload.start(jdk, SEALED, "Waits", UNTIL_INPUT_ENDS, IDLE_THREADS)) {
      assertWaits(Profiled.attach(target, "-e", "wall", "-d", 1));
      assertThat(target.finish().stdout()).isEqualTo("ready\nwakeups 0\n");
    }
  }

  @Test
  void itWorksWithoutPerf() {
    try (Running target =
        Workload.start(Jdk.current(), SEALED, "Waits", UNTIL_INPUT_ENDS, IDLE_THREADS)) {
      List<Object> wall = List.of("-e", "wall", "-d", 1, "-t", "-o", "collapsed", target.pid());
      Profiled profile =
          Profiled.of(
              Command.of(Workload.denying(SystemCalls.PERF_EVENT_OPEN), Project.LAUNCHER, wall)
                  .run());

      assertWaits(profile);
      assertThat(profile.summary()).contains("stop engine");
      assertThat(target.finish().stdout()).isEqualTo("ready\nwakeups 0\n");
    }
  }

  @Test
  void aRawEpollWaitSeesNoInterruption() {
    try (Running target = Workload.start(Command.of(Workload.testbed(), "watch", 0))) {
      Profiled profile =
          Profiled.attach(target, "-e", "wall", "-i", "2ms", "-d", 0.5, "--engine", "stop");

      assertThat(profile.all().under("epoll_wait", "sys_epoll_wait_[k]").total())
          .isGreaterThan(100);
      assertThat(target.finish().stdout()).contains("wakeups 0");
    }
  }

  /** One launched recording holds both events, and a stored profile gives each back. */
  @ParameterizedTest
  @CsvSource({"8", "25"})
  @Tag("slow")
  void rhythmsAndContentionHaveTheirShares(int release, @TempDir Path folder) {
    Path stored = folder.resolve("rhythm.jfr");
    Path wall = folder.resolve("wall.collapsed");
    List<String> java = Jdk.of(release).command(SEALED, "Rhythm", 3);
    Result run =
        Command.jfathom("--wall", "5ms", "--lock", "5ms", "-f", stored, "-f", wall, "--", java)
            .run()
            .succeeded();
    Collapsed locks =
        Collapsed.parse(
            Command.jfathom("convert", stored, "-e", "lock", "-o", "collapsed")
                .run()
                .succeeded()
                .stdout());

    Collapsed worker = Collapsed.read(wall).under("Rhythm.workAndRest");
    assertShare(worker, stack -> !stack.has("Rhythm.rest"), printed(run, "work"), margin(run));
    assertAtLeast(worker, Profiled::isComplete, 0.98);

    Collapsed timed = locks.under("Rhythm.whenWoken");
    assertShare(timed, stack -> stack.has("Rhythm.enter"), printed(run, "monitor"), margin(run));
    assertAtLeast(
        timed.under("Rhythm.enter"), stack -> stack.leaf().equals("Rhythm$Gate_[i]"), 0.95);
    assertThat(
            timed
                .under("Rhythm.lock")
                .share(stack -> stack.leaf().endsWith("ReentrantLock$NonfairSync_[i]")))
        .isGreaterThan(0.8);
    // These calls do contend once, for the loading and initializing of their classes.
    assertAtLeast(
        locks.where(stack -> !stack.hasMatch(".*\\.loadClass")),
        stack -> !stack.hasMatch("Rhythm.rest|Locks.sleep|.*Object.await|.*ConditionObject.*"),
        0.99);
  }

  /** On one CPU, a thread spends much of each wait runnable, after the lock has become free. */
  @ParameterizedTest
  @CsvSource({"8", "25"})
  @Tag("slow")
  void lockAndWallAgreeWithTheThreadsOwnClocks(int release, @TempDir Path folder) {
    Path stored = folder.resolve("queues.jfr");
    List<String> java = Jdk.of(release).command(SEALED, "Queues", QUEUES_SECONDS);
    String truth;
    Result run;
    try (Running target = Workload.start(Command.of("taskset", "-c", firstCpu(), java));
        Running jfathom =
            Command.jfathomBehind(
                    Profiled.URGENT, "--wall", "5ms", "--lock", "5ms", "-f", stored, target.pid())
                .start()) {
      jfathom.await("the recording", () -> Proc.isSampling(jfathom.pid()));
      target.type("\n");
      target.awaitStdout("done\n");
      truth = target.stdout();
      jfathom.signal("TERM");
      run = jfathom.finish().succeeded();
    }

    double polls = QUEUES_SECONDS * 1000 / millisPerPoll(run);
    Collapsed lock = nanosOf(stored, "lock");
    assertWaited(lock, "enter", 3, truth, polls);
    assertWaited(lock, "lock", 3, truth, polls);
    assertWaited(lock, "reenter", 1, truth, polls);
    Collapsed wall =
        nanosOf(stored, "wall").where(stack -> !stack.hasMatch("Rhythm.spin|.*\\.unlock"));
    assertWaited(
        wall.where(stack -> stack.root().startsWith("[entering")), "enter", 3, truth, polls);
    assertWaited(wall.where(stack -> stack.root().startsWith("[locking")), "lock", 3, truth, polls);
  }

  @Test
  void aThreadIsChargedExactlyTheTimeThatWasRecorded() {
    long tenSeconds = Duration.ofSeconds(10).toNanos();
    List<Event> events =
        Stream.of("wall", "lock").map(e -> Events.named(e).withInterval(tenSeconds)).toList();
    RecordingOptions options =
        new RecordingOptions(events, Duration.ofMillis(500), false, false, EngineChoice.AUTO);
    List<Profile> slices = new ArrayList<>();
    try (Running target = Workload.start(Jdk.current(), SEALED, "Waits", UNTIL_INPUT_ENDS, 1);
        Recording recording = Recording.attach(target.pid(), options)) {
      slices.add(recording.run(_ -> {}, Duration.ofMillis(200), slices::add));
    }

    for (Profile slice : slices) {
      long recorded = slice.info().duration().toNanos();
      for (Series series : slice.series()) {
        Map<ProfiledThread, Long> charged = new HashMap<>();
        Samples rows = series.samples();
        for (int row = 0; row < rows.size(); row++) {
          charged.merge(slice.threads().get(rows.thread(row)), rows.weight(row), Long::sum);
        }
        assertThat(charged.values()).allMatch(nanos -> nanos <= recorded);
        assertThat(charged.entrySet())
            .filteredOn(entry -> entry.getKey().name().equals("blocked"))
            .extracting(Map.Entry::getValue)
            .as(series.event().name())
            .containsExactly(recorded);
      }
    }
  }

  @Test
  void withoutBpfThreadsThatRunTooBrieflyForCpuSamplesAreSuspended() {
    try (Running target = Workload.start(Jdk.current(), SEALED, "Rhythm", 600, "fed")) {
      List<?> wall =
          List.of("-e", "wall", "-i", "20ms", "-d", 3, "-t", "-o", "collapsed", target.pid());
      Profiled profile =
          Profiled.of(Command.jfathomBehind(Workload.denying(SystemCalls.BPF), wall).run());

      assertThat(profile.all().under("Rhythm.brief").total()).isPositive();
      assertThat(profile.summary()).contains("were suspended");
    }
  }

  @Test
  void withBpfTheyHaveStacksAndAreNotSuspended() {
    Machine.requireBpf();
    try (Running target = Workload.start(Jdk.current(), SEALED, "Rhythm", 600, "fed")) {
      Profiled profile = Profiled.attach(target, "-e", "wall", "-i", "20ms", "-d", 3);

      // CPU samples alone would leave most of their running time without a stack.
      long brief = profile.all().under("Rhythm.brief").total();
      long without = profile.all().under("[running between CPU samples]").total();
      assertThat(brief).as(profile.summary()).isGreaterThan(without);
      assertThat(profile.summary()).contains("bpf engine").doesNotContain("suspen");
    }
  }

  private static void assertWaits(Profiled profile) {
    long each = profile.thread("spinner").total();
    assertThat(each).isGreaterThan(50);
    // On a crowded host, a late poll cannot tell that the spinner ran throughout.
    Collapsed seen =
        profile.thread("spinner").where(stack -> !stack.hasMatch(".*jfathom was late.*"));
    assertThat(seen.shareUnder("Waits.spin")).as("%s", seen).isGreaterThan(0.97);
    WAITS.forEach((name, method) -> {
      Collapsed thread = profile.thread(name);
      assertThat(thread.total()).as(name).isCloseTo(each, withinPercentage(3));
      assertThat(thread.share(s -> s.root().equals("java/lang/Thread.run") && s.has(method)))
          .as("%s", thread)
          .isGreaterThan(0.97);
    });
    assertThat(profile.thread("reader").stacks())
        .allMatch(stack -> stack.leaf().matches("sys_(read|recvfrom)_\\[k]"));
    assertThat(profile.thread("parker").stacks())
        .allMatch(stack -> stack.has("Unsafe_Park") && stack.leaf().equals("sys_futex_[k]"));
    assertThat(profile.summary()).contains("running", "blocked", "parked", "sleeping");
  }

  /**
   * The time that is reported as a gap may have been any of the waits. Waits can be overstated by a
   * tenth, since on a full CPU jfathom tends to get its turn just when a thread has begun to wait.
   */
  private static void assertWaited(
      Collapsed nanos, String method, int threads, String printed, double polls) {
    double truth =
        Double.parseDouble(printed.replaceFirst("(?s).*\n" + method + " (\\d+).*", "$1"));
    double elapsed = QUEUES_SECONDS * 1e9;
    double share = Math.min(truth / (threads * elapsed), 0.9);
    double error = 5 * elapsed * Math.sqrt(threads * share * (1 - share) / polls);
    assertThat((double) nanos.under("Queues." + method).total())
        .as("%s in %s", method, nanos)
        .isBetween(truth - error - nanos.under("[unsampled]").total(), 1.1 * truth + error);
  }

  private static Collapsed nanosOf(Path stored, String event) {
    return Collapsed.parse(
        Command.jfathom("convert", stored, "-e", event, "-t", "--total", "-o", "collapsed")
            .run()
            .succeeded()
            .stdout());
  }

  private static String firstCpu() {
    String allowed = Command.of("grep", "Cpus_allowed_list", "/proc/self/status").run().stdout();
    return allowed.replaceFirst("(?s)\\D*(\\d+).*", "$1");
  }

  /** Where polls were rarer than the interval of 5 ms, fewer samples are independent. */
  private static double margin(Result run) {
    return 0.08 * Math.sqrt(millisPerPoll(run) / 5);
  }

  private static double millisPerPoll(Result run) {
    return Pattern.compile("only every ([\\d.]+) ms")
        .matcher(run.stderr())
        .results()
        .mapToDouble(note -> Double.parseDouble(note.group(1)))
        .max()
        .orElse(5);
  }

  private static double printed(Result run, String share) {
    return Double.parseDouble(run.stdout().replaceFirst("(?s).*" + share + " ([\\d.]+)%.*", "$1"))
        / 100;
  }
}
