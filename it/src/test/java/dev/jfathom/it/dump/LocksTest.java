package dev.jfathom.it.dump;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.process.inspect.LiveProcess;
import dev.jfathom.process.inspect.ThreadSource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Locks, their owners and deadlocks are what the workload says, and frames are jstack's. */
class LocksTest {
  private static final String ODD_NAME = "a \"b\"\\n\\u001b[31m\ud83d\ude00";
  private static final String EXPLICIT = "(a java.util.concurrent.locks.ReentrantLock$NonfairSync)";

  private static final Map<String, List<String>> TRUTH =
      Map.of(
          "left",
          List.of(
              "enter: waiting to lock (a Locks$Right)",
              "enter: which is held by \"right\"",
              "cross: locked (a Locks$Left)"),
          "sync",
          List.of(
              "park: parking to wait for " + EXPLICIT,
              "park: which is held by \"explicit\"",
              "cross: locked (a Locks$Mixed)"),
          "explicit",
          List.of(
              "enter: waiting to lock (a Locks$Mixed)",
              "enter: which is held by \"sync\"",
              "Locked ownable synchronizers: " + EXPLICIT),
          "victim",
          List.of("enter: waiting to lock (a Locks$Left)", "enter: which is held by \"left\""),
          "nested",
          List.of(
              "holdBoth: locked (a Locks$Inner)",
              "holdBoth: locked (a Locks$Outer)",
              "holdClass: locked (a java.lang.Class for Locks)"),
          "waiter",
          List.of("wait: waiting on (a Locks$Bell)", "await: locked (a Locks$Bell)"),
          "rung",
          List.of(
              "wait: waiting to re-lock in wait() (a Locks$Gong)",
              "wait: which is held by \"ringer\"",
              "await: locked (a Locks$Gong)"),
          "queued",
          List.of("enter: waiting to lock (a Locks$Busy)", "enter: which is held by \"busy\""));

  static Stream<Arguments> setups() {
    return Stream.concat(
        Jdk.longTerm().stream().map(jdk -> Arguments.of(jdk.release(), "-XX:+UseG1GC")),
        Stream.of(
            Arguments.of(8, "-XX:BiasedLockingStartupDelay=0 -XX:TieredStopAtLevel=1"),
            Arguments.of(17, "-XX:+UseZGC -XX:+ZStressRelocateInPlace"),
            Arguments.of(21, "-XX:+UseZGC"),
            Arguments.of(25, "-XX:+UseZGC"),
            Arguments.of(25, "-XX:+UseShenandoahGC -XX:LockingMode=1 -XX:TieredStopAtLevel=1"),
            Arguments.of(25, "-XX:+UseSerialGC -XX:+UseCompactObjectHeaders -Xint")));
  }

  @ParameterizedTest(name = "JDK {0} {1}")
  @MethodSource("setups")
  void everyLockIsShownWithItsOwner(int release, String flags) {
    Jdk jdk = Jdk.of(release);
    try (Running target = start(jdk, flags)) {
      Printed ours = Printed.of(target);
      Printed jstack = Printed.byJstack(jdk, target);

      TRUTH.forEach(
          (name, locks) -> assertThat(ours.lockLines(name)).as(ours.thread(name)).isEqualTo(locks));
      for (String name : TRUTH.keySet()) {
        assertThat(ours.javaLines(name)).isEqualTo(jstack.javaLines(name));
        assertThat(ours.thread(name)).containsPattern("^" + idsOf(jstack.thread(name)));
      }
      // Code that is stopped between safepoints may not tell in which frame a monitor is held.
      assertThat(ours.lockLines("busy")).singleElement().asString().endsWith("(a Locks$Busy)");
      if (!flags.contains("ZGC")) {
        assertThat(addresses(ours.thread("nested"))).isEqualTo(addresses(jstack.thread("nested")));
      }
      assertThat(ours.text().split("Found one Java-level deadlock:")).hasSize(3);
      // "busy" is among the first too if it happened to delay a safepoint.
      assertThat(ours.threads().keySet().stream().filter(name -> !name.equals("busy")).limit(4))
          .containsExactlyInAnyOrder("left", "right", "sync", "explicit");
      assertThat(ours.thread(ODD_NAME)).contains("TIMED_WAITING (sleeping)");
      assertThat(ours.text()).doesNotContain("unavailable", "[incomplete", "[guessed");
    }
  }

  @Test
  void theCommandPrintsDeadlocksFirstAndTheSameAsJson() {
    try (Running target = start(Jdk.current(), "-XX:+DisableAttachMechanism")) {
      String text =
          Command.jfathom("dump", "--java-only", target.pid())
              .with("LC_ALL", "C")
              .run()
              .succeeded()
              .stdout();
      String json = Command.jfathom("dump", "--json", target.pid()).run().succeeded().stdout();

      assertThat(text)
          .containsSubsequence(
              "Full thread dump HotSpot",
              "Threads were read one after another",
              "Virtual threads that are not mounted are left out.",
              "Found one Java-level deadlock:",
              "\"left\":\n  waiting to lock monitor <0x",
              "> (a Locks$Right),\n  which is held by \"right\"",
              "Found 2 deadlocks.",
              "\"left\" #",
              "\"" + ODD_NAME + "\" #")
          .doesNotContain("\tin ", "VM Thread", "\u001b");
      // Node, which the viewer's checks need anyway, serves as a program that reads the JSON.
      String script =
          """
          const dump = JSON.parse(require("fs").readFileSync(0, "ascii"));
          const byTid = (tid) => dump.threads.find((thread) => thread.tid === tid);
          for (const ring of dump.deadlocks) console.log(ring.map((tid) => byTid(tid).name).sort().join());
          const victim = dump.threads.find((thread) => thread.name === "victim");
          const top = victim.stack.frames.find((frame) => frame.class);
          console.log(victim.java.state, victim.waitsFor.lock.class, byTid(victim.waitsFor.owner.tid).name,
              top.name, top.file, top.line > 0, victim.stack.incomplete, victim.stack.frames[0].library);
          console.log(dump.threads.some((thread) => thread.name === 'a "b"\\n\\x1b[31m\\u{1f600}'));
          """;
      Machine.requireProgram("node");
      assertThat(Command.of("node", "-e", script).run(json).succeeded().stdout().lines())
          .containsExactlyInAnyOrder(
              "left,right",
              "explicit,sync",
              "BLOCKED Locks$Left left enter Locks.java true null libc.so.6",
              "true");
    }
  }

  @Test
  void aDeadlockIsReportedOnlyOnceItsThreadsKeepStill() {
    try (Running target = start(Jdk.current(), "-Xint")) {
      assertThat(Printed.of(restless(target, 50)).text()).contains("Found 2 deadlocks.");
      assertThat(Printed.of(restless(target, Long.MAX_VALUE)).text())
          .contains("which is held by \"left\"")
          .doesNotContain("deadlock");
    }
  }

  /**
   * Wraps the process so that its threads appear to have run at each of the first {@code times}
   * checks.
   */
  private static ThreadSource restless(Running target, long times) {
    ThreadSource process = new LiveProcess(target.pid());
    AtomicLong asked = new AtomicLong();
    InvocationHandler handler =
        (_, method, arguments) ->
            method.getName().equals("activity") && asked.incrementAndGet() <= times
                ? Long.valueOf(-asked.get())
                : method.invoke(process, arguments);
    Class<?>[] types = {ThreadSource.class};
    return (ThreadSource) Proxy.newProxyInstance(types[0].getClassLoader(), types, handler);
  }

  private static Running start(Jdk jdk, String flags) {
    List<String> all =
        new ArrayList<>(
            List.of("-Xms256m", "-Xmx256m", "-Xbatch", "-XX:+UnlockDiagnosticVMOptions"));
    all.addAll(List.of("-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,Locks::pause"));
    all.addAll(List.of(flags.split(" ")));
    return Workload.start(jdk, all, "Locks");
  }

  /** A pattern for the name, id, daemon flag, priority and address in one of jstack's headers. */
  private static String idsOf(String thread) {
    return thread.replaceFirst(
        "(?s)(\".*?\" #\\d+).*?( daemon prio=\\d+).*?( tid=\\w+).*", "$1.*$2.*$3");
  }

  private static List<String> addresses(String thread) {
    return Pattern.compile("<0x\\w+>").matcher(thread).results().map(MatchResult::group).toList();
  }
}
