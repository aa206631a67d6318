package dev.jfathom.it.dump;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.dump.StackFrame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.process.dump.Dumper;
import dev.jfathom.process.inspect.LiveProcess;
import dev.jfathom.process.inspect.ThreadSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Waits for class initialisation, locks of grouped threads, and monitors that object headers do not
 * point to.
 */
class InitializersTest {
  private static final String WAITING = "waiting on the Class initialization monitor for ";

  /** For each thread: the class that it waits for, and the thread that initialises that. */
  private static final Map<String, List<String>> WAITS =
      Map.of(
          "hen", List.of("Initializers$Egg", "egg"),
          "egg", List.of("Initializers$Hen", "hen"),
          "locker", List.of("Initializers$Room", "loader"),
          "patient", List.of("Initializers$Slow", "sleeper"));

  /** The first of the tested releases whose jstack names the class. */
  private static final int JSTACK_NAMES_CLASS = 17;

  static Stream<Arguments> setups() {
    return Stream.concat(
        Jdk.longTerm().stream().map(jdk -> Arguments.of(jdk.release(), "-XX:+UseSerialGC")),
        Stream.of(
            Arguments.of(25, "-XX:+DebugNonSafepoints"),
            Arguments.of(25, "-XX:+UseZGC -XX:+UseCompactObjectHeaders"),
            Arguments.of(25, "-XX:+UseShenandoahGC -XX:+UseObjectMonitorTable")));
  }

  @Tag("slow")
  @ParameterizedTest(name = "JDK {0} {1}")
  @MethodSource("setups")
  void classesAndLocksAreNamedOnEveryRelease(int release, String flags) {
    Jdk jdk = Jdk.of(release);
    try (Running target = start(jdk, flags)) {
      checkLocks(jdk, target);
    }
  }

  @Test
  void classesAndLocksAreNamedWithCompactHeadersAndInGroups() {
    try (Running target = start(Jdk.current(), "-XX:+UseCompactObjectHeaders")) {
      checkLocks(Jdk.current(), target);
      Printed grouped =
          new Printed(Command.jfathom("dump", "--group", target.pid()).run().succeeded().stdout());

      assertThat(grouped.text())
          .contains("3 threads have this stack: \"own-1\", \"own-2\", \"own-3\"\n")
          .contains(
              "\"hen\":\n  "
                  + WAITING
                  + "Initializers$Egg,\n  which is being initialized by \"egg\"");
      assertThat(grouped.lockLines("own-1"))
          .containsExactly("ring: locked <3 different objects> (a Initializers$Key)");
      String wanted = grouped.thread("wanting").replaceFirst("(?s).*to lock (<0x\\w+>).*", "$1");
      assertThat(grouped.thread("own-4")).contains("- locked " + wanted);
    }
  }

  private static void checkLocks(Jdk jdk, Running target) {
    Printed ours = onceSettled(target);
    Printed jstack = Printed.byJstack(jdk, target);

    WAITS.forEach((thread, wait) -> {
      String line = "- " + WAITING + wait.getFirst() + "\n";
      assertThat(ours.thread(thread))
          .contains(line + "\t- which is being initialized by \"" + wait.getLast() + "\"")
          .doesNotContain("int[]");
      assertThat(ours.javaLines(thread)).isEqualTo(jstack.javaLines(thread));
      if (jdk.release() >= JSTACK_NAMES_CLASS) {
        assertThat(jstack.thread(thread)).contains(line);
      }
    });
    assertThat(ours.text()).contains("Found 2 deadlocks.").doesNotContain("Locked monitors");
    assertThat(ours.threads().keySet().stream().filter(name -> !name.equals("spinner")).limit(4))
        .containsExactlyInAnyOrder("hen", "egg", "locker", "loader");
    assertThat(ours.lockLines("array"))
        .containsExactly("wait: waiting on (a int[])", "await: locked (a int[])");
    assertThat(ours.lockLines("spinner"))
        .containsExactly("spin: locked (a Initializers$Spun)")
        .isEqualTo(jstack.lockLines("spinner"));
  }

  /**
   * A thread that waits for a class is RUNNABLE, so the workload cannot tell when all have got
   * there. Nor can it tell when the spinner's loop has been compiled.
   */
  private static Printed onceSettled(Running target) {
    target.await("threads that wait for classes, and a compiled loop", () -> isSettled(target));
    return Printed.of(target);
  }

  private static boolean isSettled(Running target) {
    Printed dump = Printed.of(target);
    return isSpinnerCompiled(target)
        && WAITS.keySet().stream().map(dump::thread).allMatch(InitializersTest::waitsInVm);
  }

  private static boolean isSpinnerCompiled(Running target) {
    try (ThreadSource process = new LiveProcess(target.pid())) {
      return Dumper.dump(process).threads().stream()
          .filter(thread -> thread.name().equals("spinner") && thread.stack() != null)
          .flatMap(thread -> thread.stack().frames().stream())
          .map(StackFrame::frame)
          .anyMatch(
              frame -> frame.kind() == FrameKind.COMPILED && frame.routine().name().equals("spin"));
    }
  }

  private static boolean waitsInVm(String thread) {
    String nativeFrames = thread.substring(0, Math.max(0, thread.indexOf("\tat ")));
    return nativeFrames.contains("pthread_cond_wait") && nativeFrames.contains("initialize_impl");
  }

  private static Running start(Jdk jdk, String flags) {
    List<String> all = new ArrayList<>(List.of("-Xmx64m", "-XX:+UnlockDiagnosticVMOptions"));
    all.addAll(List.of(flags.split(" ")));
    return Workload.start(jdk, all, "Initializers");
  }
}
