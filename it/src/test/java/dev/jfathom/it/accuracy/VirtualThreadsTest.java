package dev.jfathom.it.accuracy;

import static dev.jfathom.it.accuracy.Profiled.assertAtLeast;
import static dev.jfathom.it.harness.JvmFlags.EXACT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Collapsed.Stack;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.SystemCalls;
import dev.jfathom.it.harness.Workload;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A virtual thread's stack includes the frames that are still in the heap. */
class VirtualThreadsTest {
  /** Without BPF, each carrier's first sample is perf's, and so lacks the frames in the heap. */
  private static final String TWO_CARRIERS = "-Djdk.virtualThreadScheduler.parallelism=2";

  private static final String[] TRUTH =
      Stream.of(
              Stream.of("task"),
              IntStream.rangeClosed(1, 20).mapToObj("level%02d"::formatted),
              Stream.of("work", "burn"))
          .flatMap(names -> names)
          .map("Virtual."::concat)
          .toArray(String[]::new);

  /** Without inlining, and in the interpreter, a stack chunk is thawed a few frames at a time. */
  @ParameterizedTest(name = "JDK {0} {1}")
  @CsvSource({
    "21, -XX:+UseSerialGC",
    "21, -XX:+UseParallelGC -XX:-Inline",
    "21, -XX:+UseG1GC -Xint",
    "25, -XX:+UseSerialGC -Xint",
    "25, -XX:+UseParallelGC",
    "25, -XX:+UseG1GC -XX:TieredStopAtLevel=3 -XX:+UseCompactObjectHeaders",
    "21, -XX:+UseZGC -XX:ZCollectionInterval=0.2",
    "25, -XX:+UseZGC -XX:ZCollectionIntervalMinor=0.2",
    "25, -XX:+UseShenandoahGC"
  })
  @Tag("slow")
  void allLevelsAreThereUnderTheThreadsName(int release, String flags) {
    assertWholeAndNamed(record(Jdk.of(release), flags));
  }

  /** The collections leave references that must be looked up in the forwarding tables. */
  @ParameterizedTest(name = "JDK {0} {1} by {2}")
  @CsvSource({
    "21, -XX:+UseZGC -XX:ZCollectionInterval=0.05 -Xint, bpf",
    "21, -XX:+UseZGC -XX:+ZGenerational -XX:ZCollectionIntervalMinor=0.05 -Xint, bpf",
    "25, -XX:+UseZGC -XX:ZCollectionIntervalMinor=0.05 -XX:ZCollectionIntervalMajor=0.2 -Xint, bpf",
    "25, -XX:+UseG1GC -XX:-UseCompressedOops -Xint, bpf",
    "21, -XX:+UseZGC -XX:ZCollectionInterval=0.2 -Xint, stop",
    "21, -XX:+UseG1GC -Xint, stop",
    "25, -XX:+UseZGC -XX:ZCollectionIntervalMinor=0.2 -Xint, stop",
    "25, -XX:+UseShenandoahGC -XX:+UseCompactObjectHeaders -Xint, stop"
  })
  @Tag("slow")
  void eachEngineFindsThemByItself(int release, String flags, String engine) {
    if (engine.equals("bpf")) {
      Machine.requireBpf();
    }
    assertWholeAndNamed(record(Jdk.of(release), flags, "--engine", engine));
  }

  @Test
  void withoutBpfTheCarriersAreHandedOver() {
    try (Running target =
        Workload.start(Jdk.current(), List.of(TWO_CARRIERS, "-Xint"), "Virtual", 600)) {
      List<?> options = List.of("-t", "-d", 1, "-i", "2ms", "-o", "collapsed", target.pid());
      Profiled profiled =
          Profiled.of(Command.jfathomBehind(Workload.denying(SystemCalls.BPF), options).run());

      assertThat(profiled.summary()).contains("perf and stop engine");
      assertAtLeast(profiled.all().under("Virtual.burn"), VirtualThreadsTest::isWhole, 0.8);
      assertNoneWrong(profiled.all().under("Virtual.burn"));
    }
  }

  private static void assertWholeAndNamed(Profiled profiled) {
    Collapsed burning = profiled.all().under("Virtual.burn");

    assertAtLeast(burning, VirtualThreadsTest::isWhole, 0.99);
    assertAtLeast(burning, stack -> stack.root().matches("\\[virtual-\\d+]"), 0.99);
    assertThat(burning.where(stack -> stack.hasMatch(".*ForkJoin.*")).stacks()).isEmpty();
    assertNoneWrong(burning);
  }

  @Test
  void perfAloneMarksWhatItCannotSee() {
    Collapsed burning =
        record(Jdk.current(), "-Xint", "--engine", "perf").all().under("Virtual.burn");

    assertThat(burning.shareUnder("[virtual thread]", "[incomplete: frames in the heap]"))
        .isGreaterThan(0.5);
    assertNoneWrong(burning);
  }

  @ParameterizedTest
  @CsvSource({"21", "25"})
  void theFullStackGoesOnToTheCarrier(int release) {
    Collapsed burning =
        record(Jdk.of(release), "-XX:+UseG1GC", "--full-stack", "-s").all().under("Virtual.burn");

    assertAtLeast(
        burning,
        stack ->
            isWhole(stack)
                && stack.hasMatch("ForkJoinWorkerThread.run")
                && stack.has("Continuation.run", "Continuation.enterSpecial", "Continuation.enter"),
        0.99);
  }

  private static void assertNoneWrong(Collapsed burning) {
    assertThat(burning.total()).isPositive();
    assertThat(burning.where(s -> !isWhole(s) && !s.frames().get(1).startsWith("[")).stacks())
        .isEmpty();
  }

  private static boolean isWhole(Stack stack) {
    return stack.has(TRUTH)
        && !stack.frames().get(1).startsWith("[")
        && stack.frames().stream().filter(frame -> frame.startsWith("Virtual.")).count()
            == TRUTH.length;
  }

  private static Profiled record(Jdk jdk, String flags, Object... options) {
    List<String> all = Command.words(EXACT, TWO_CARRIERS, List.of(flags.split(" ")));
    try (Running target = Workload.start(jdk, all, "Virtual", 600)) {
      return Profiled.promptly(target, Duration.ofSeconds(1), "-i", "2ms", List.of(options));
    }
  }
}
