package dev.jfathom.it.dump;

import static dev.jfathom.it.harness.JvmFlags.SEALED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.process.inspect.LiveProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Dumps are right, and do no harm, in whatever state the JVM is. */
class DumpTest {
  private static final int UNTIL_INPUT_ENDS = 0;

  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void waitingThreadsAreReadWithoutWakingLiveAndStopped(Jdk jdk) {
    try (Running target = Workload.start(jdk, SEALED, "Waits", UNTIL_INPUT_ENDS)) {
      Printed live = awaitWaits(target);
      List<Long> runs = runsOf(target, live, "sleeper", "parker", "reader");
      assertWaits(Printed.of(target));
      assertThat(runsOf(target, live, "sleeper", "parker", "reader")).isEqualTo(runs);

      target.signal("STOP");
      target.await("the stop", () -> Proc.isStopped(target.pid()));
      Printed stopped = Printed.of(target);
      assertWaits(stopped);
      assertThat(stopped.text()).contains("The process is stopped");
      target.await("a lasting stop", () -> Proc.isStopped(target.pid()));

      target.signal("CONT");
      assertThat(target.finish().succeeded().stdout()).isEqualTo("ready\nwakeups 0\n");
    }
  }

  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void aServersBlockedThreadsHaveJstacksFrames(Jdk jdk) {
    String classPath = Project.WORKLOADS + ":" + Project.WORKLOAD_LIBRARIES + "/*";
    try (Running target =
        Command.of(jdk.java(), "-cp", classPath, "WebServer", 0.3, "linger").start()) {
      target.awaitStdout("idle\n");
      List<String> compared = List.of();
      Printed ours = new Printed("");
      Printed jstack = ours;
      // Only a thread that did not run between the two dumps has to be the same in both.
      for (int round = 0; round < 10 && compared.size() < 8; round++) {
        Map<Integer, Long> before = Proc.runs(target.pid());
        Printed dumped = Printed.of(target);
        ours = dumped;
        jstack = Printed.byJstack(jdk, target);
        Map<Integer, Long> after = Proc.runs(target.pid());
        compared =
            ours.threads().keySet().stream()
                .filter(name -> dumped.thread(name).contains("\tat "))
                .filter(name ->
                    after
                        .getOrDefault(tid(dumped, name), -1L)
                        .equals(before.get(tid(dumped, name))))
                .toList();
      }

      assertThat(compared)
          .hasSizeGreaterThanOrEqualTo(8)
          .anyMatch(name -> name.contains("acceptor"));
      for (String name : compared) {
        assertThat(ours.javaLines(name)).isEqualTo(jstack.javaLines(name));
        assertThat(ours.thread(name)).doesNotContain("[incomplete", "[guessed", "[gap");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"8", "25"})
  void theThreadThatHoldsUpASafepointIsPointedOut(int release) {
    List<String> flags = List.of("-Xbatch", "-XX:+UseSerialGC", "-XX:-TieredCompilation");
    try (Running target = Workload.start(Jdk.of(release), flags, "Hangs", "safepoint")) {
      target.await(
          "a safepoint that waits for the loop",
          () -> Printed.of(target).text().matches("(?s).*keeps the VM from.*SafepointBlob.*"));
      Printed dump = Printed.of(target);

      assertThat(dump.text().lines().filter(line -> line.contains("keeps the VM from")))
          .containsExactly("The thread \"culprit\" keeps the VM from reaching the safepoint.");
      assertThat(dump.threads().keySet()).first().isEqualTo("culprit");
      assertThat(dump.javaLines("culprit").get(1)).startsWith("at Hangs.spin(");

      assertThat(dump.lockLines("bystander")).containsExactly("standBy: locked (a Hangs$Held)");
    }
  }

  @ParameterizedTest
  @CsvSource({"11, -XX:+UseSerialGC", "25, -XX:+UseG1GC"})
  void inACollectionStacksAreWholeAndLocksUnavailable(int release, String collector) {
    try (Running target =
        Workload.start(Jdk.of(release), List.of(collector), "Hangs", "collecting")) {
      Printed[] dump = new Printed[1];
      target.await(
          "a stop within a collection",
          () -> {
            target.signal("CONT");
            target.signal("STOP");
            target.await("the stop", () -> Proc.isStopped(target.pid()));
            dump[0] = Printed.of(target);
            return dump[0].text().contains("for a garbage collection");
          });

      assertThat(dump[0].text())
          .contains("locks and some names are unavailable", "at java.lang.Runtime.gc(")
          .containsPattern("at Hangs.standBy\\(.*\n\t- locked <unavailable>\n")
          .doesNotContain("[incomplete", "[guessed", "locked <0x");
    }
  }

  @ParameterizedTest
  @CsvSource({"21, -XX:+UseG1GC", "25, -XX:+UseZGC"})
  void aMountedVirtualThreadIsWholeAboveItsCarrier(int release, String collector) {
    List<String> flags = List.of(collector, "-Xint", "-Xmx64m");
    try (Running target = Workload.start(Jdk.of(release), flags, "Virtual", 600)) {
      // A collection that moves the thread's name or frames leaves them out, and says so.
      Predicate<String> isUndisturbed =
          thread ->
              thread.contains("Virtual.burn")
                  && thread.contains("\"virtual-")
                  && !thread.contains("[incomplete");
      Printed dump =
          await(target, target.pid(), d -> d.threads().values().stream().anyMatch(isUndisturbed));
      String carrier =
          dump.threads().values().stream().filter(isUndisturbed).findFirst().orElseThrow();

      Stream<String> levels =
          IntStream.range(0, 20).mapToObj(i -> "Virtual.level%02d".formatted(20 - i));
      assertThat(carrier)
          .containsSubsequence(
              "Carrying virtual thread #",
              "ForkJoinWorkerThread.run",
              "Mounted virtual thread \"virtual-",
              "Virtual.burn")
          .containsSubsequence(Stream.concat(levels, Stream.of("Virtual.task")).toList());
    }
  }

  @Test
  void groupsFoldThreadsWithTheSameStack() {
    try (Running target = Workload.start(Jdk.current(), SEALED, "Waits", UNTIL_INPUT_ENDS, 50)) {
      awaitWaits(target);
      String text = Command.jfathom("dump", "--group", target.pid()).run().succeeded().stdout();

      assertThat(text)
          .contains("50 threads have this stack: \"idle-0\", \"idle-1\"", "and 40 more");
      assertThat(text.split("at Waits.idle")).hasSize(2);
      assertWaits(new Printed(text));
    }
  }

  @Test
  void underADebuggerOnlyRunningThreadsAreMissing() {
    List<String> java = Jdk.current().command(List.of("-Xint"), "Waits", 600);
    try (Running tracer = Workload.start(Command.of(Workload.testbed(), "trace", java))) {
      int pid = (int) tracer.child().pid();

      // The spinner can pause for the VM, and the other be on its way into its wait.
      Printed dump =
          await(
              tracer,
              pid,
              d -> !d.thread("spinner").contains("\tat ") && d.thread("blocked").contains("\tat "));

      assertThat(dump.thread("spinner")).contains("[no stack: the thread is running", "debugger");
      assertThat(dump.thread("blocked")).contains("at Waits.block(", "held by \"main\"");
    }
  }

  @Test
  void wrongTargetsGetOneLine() {
    assertThat(Command.jfathom("dump").run().refusal(2)).contains("a pid", "--core");
    assertThat(Command.jfathom("dump", "--sysroot", "/", 1).run().refusal(2)).contains("--core");
    assertThat(Command.jfathom("dump", 999_999_999).run().refusal(1)).contains("no process");
  }

  static void assertWaits(Printed dump) {
    assertThread(
        dump, "sleeper", "TIMED_WAITING (sleeping)", "Waits.sleep", "Thread.sleep(Integer");
    assertThread(dump, "parker", "WAITING (parking)", "Waits.park", "LockSupport.park();");
    assertThread(dump, "blocked", "BLOCKED (on object monitor)", "Waits.block", "wakeups++;");
    assertThread(dump, "reader", "RUNNABLE", "Waits.read", "getInputStream().read()");
    assertThat(dump.javaLines("spinner").getFirst()).endsWith("State: RUNNABLE");
    // Between safepoints, compiled code does not tell which of the loop's lines it is on.
    assertThat(dump.javaLines("spinner").get(1)).matches("at Waits.spin\\(Waits.java(:\\d+)?\\)");
    assertThat(dump.thread("blocked")).contains("which is held by \"main\" #");
    assertThat(dump.thread("reader")).containsPattern("in \\w*(read|recv) \\(libc.so.6\\)");
    assertThat(dump.text()).doesNotContain("[incomplete", "[guessed", "[gap", "unavailable");
  }

  /** The frame's line has to be one with this code in it, inside the method. */
  private static void assertThread(
      Printed dump, String name, String state, String method, String code) {
    List<String> lines = dump.javaLines(name);
    assertThat(lines.getFirst()).endsWith("State: " + state);
    assertThat(lines.getLast()).startsWith("at java.lang.Thread.run(Thread.java:");
    assertThat(lines).contains("at " + method + "(Waits.java:" + lineOf(method, code) + ")");
  }

  private static int lineOf(String method, String code) {
    try {
      List<String> source = Files.readAllLines(Project.ROOT.resolve("it/src/main/java/Waits.java"));
      String declaration = "static void " + method.substring("Waits.".length()) + "(";
      return 1
          + IntStream.range(0, source.size())
              .dropWhile(i -> !source.get(i).contains(declaration))
              .filter(i -> source.get(i).contains(code))
              .findFirst()
              .orElseThrow();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** On a busy host a thread can still be on its way into its wait when the program is ready. */
  private static Printed awaitWaits(Running target) {
    target.await("one running thread", () -> Proc.hasOneRunningThread(target.pid()));
    return Printed.of(target);
  }

  private static Printed await(Running process, int pid, Predicate<Printed> isWanted) {
    Printed[] dump = new Printed[1];
    process.await(
        "a dump to check",
        () -> {
          dump[0] = Printed.of(new LiveProcess(pid));
          return isWanted.test(dump[0]);
        });
    return dump[0];
  }

  private static List<Long> runsOf(Running target, Printed dump, String... names) {
    Map<Integer, Long> runs = Proc.runs(target.pid());
    return Stream.of(names).map(name -> runs.get(tid(dump, name))).toList();
  }

  private static int tid(Printed dump, String name) {
    return Integer.parseInt(dump.thread(name).replaceFirst("(?s).*? nid=0x(\\w+).*", "$1"), 16);
  }
}
