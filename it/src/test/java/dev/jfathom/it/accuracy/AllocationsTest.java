package dev.jfathom.it.accuracy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Totals must be the JVM's own count, and shares within the error that jfathom states. */
class AllocationsTest {
  private static final List<String> ALLOC =
      List.of("-e", "alloc", "--total", "-t", "-o", "collapsed");
  private static final String HEAP = "-Xmx128m";
  private static final String NO_TLABS = "-XX:-UseTLAB";
  private static final Map<Integer, String> COLLECTORS =
      Map.of(11, "-XX:+UseSerialGC", 21, "-XX:+UseZGC", 25, "-XX:+UseParallelGC");

  /**
   * Subsampling keeps a total within one interval, and the workloads make a few other allocations.
   */
  private static final double TOTAL_BYTES_OFF = 2 << 20;

  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void attributesBytesToSitesAndClasses(Jdk jdk) {
    List<String> flags = List.of(HEAP, COLLECTORS.getOrDefault(jdk.release(), "-XX:+UseG1GC"));
    try (Running target = Workload.start(jdk, flags, "Allocates")) {
      Profiled profile = record(target, Command.jfathom(ALLOC, target.pid()), 1.2);

      Collapsed bytes = profile.thread("allocator");
      assertTotal(bytes, target);
      assertShare(profile, bytes.shareUnder("Allocates.small", "Allocates$Node_[i]"), 0.6);
      assertShare(profile, bytes.shareUnder("Allocates.round", "Allocates.middling"), 0.3);
      assertShare(profile, bytes.shareUnder("Allocates.round", "Allocates.large"), 0.1);
      assertThat(bytes.under("Allocates.large", "long[]_[k]").total()).isPositive();
      assertShare(profile, bytes.share(Profiled::isComplete), 1);
    }
  }

  @Test
  @Tag("slow")
  void perfAloneGivesTheSame() {
    try (Running target = Workload.start(Jdk.current(), List.of(HEAP), "Allocates")) {
      Command jfathom = Command.jfathom(ALLOC, "--engine", "perf", target.pid());
      Profiled profile = record(target, jfathom, 1.2);

      Collapsed bytes = profile.thread("allocator");
      assertTotal(bytes, target);
      assertShare(profile, bytes.shareUnder("Allocates.small", "Allocates$Node_[i]"), 0.6);
    }
  }

  /**
   * At this TLAB size, counting only objects that cross a TLAB's end would give large arrays 75%.
   */
  @Test
  void sharesDoNotDependOnWhereTlabsEnd() {
    assertHalves(Jdk.current(), "-XX:+UseSerialGC -XX:-ResizeTLAB -XX:TLABSize=598k");
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({
    " 8, -XX:+UseParallelGC",
    "11, -XX:+UseG1GC",
    "17, -XX:+UnlockExperimentalVMOptions -XX:+UseZGC",
    "25, -XX:+UseParallelGC",
    "25, -XX:+UseG1GC -XX:+UseCompactObjectHeaders",
    "25, -XX:+UseZGC",
    "25, -XX:+UseShenandoahGC",
    "25, " + NO_TLABS,
  })
  void sharesDoNotDependOnTheSizeOfObjects(int release, String flags) {
    assertHalves(Jdk.of(release), flags);
  }

  @ParameterizedTest
  @CsvSource({
    // flags, threads, KiB for each
    NO_TLABS + ", 1, 49152",
    "-XX:+UseG1GC, 300, 32",
  })
  void countsThreadsThatEndSoon(String flag, int threads, int kibibytes) {
    try (Running target =
        Workload.start(Jdk.current(), List.of(HEAP, flag), "Burst", threads, kibibytes)) {
      Profiled profile = record(target, Command.jfathom(ALLOC, "-i", "4k", target.pid()), 1);

      // A thread can end before its name has been read.
      Collapsed bytes = profile.all().where(stack -> !stack.root().startsWith("[main tid="));
      assertTotal(bytes, target);
    }
  }

  @Test
  @Tag("slow")
  void countsUnderEpsilon() {
    List<String> flags = List.of(HEAP, "-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC");
    try (Running target = Workload.start(Jdk.current(), flags, "Burst", 1, 49152)) {
      Profiled profile = record(target, Command.jfathom(ALLOC, target.pid()), 1);

      assertTotal(profile.all().under("Burst.fill"), target);
    }
  }

  @Test
  void followsAJvmThatALaunchedCommandStarts() {
    List<String> java = Jdk.current().command(List.of(HEAP), "Allocates");
    try (Running jfathom =
        Command.jfathom(ALLOC, "--", "sh", "-c", "\"$@\" >&2; true", "sh", java).start()) {
      jfathom.await("the breakpoints", () -> Proc.isRecording(jfathom.pid()));
      jfathom.type("0.4\n");
      assertThat(jfathom.finish().succeeded().stderr())
          .contains("Allocates.round;Allocates.small;Allocates$Node_[i] ");
    }
  }

  @Test
  void findsTheBusyThreadWithFewDescriptorsAndNoCapabilities() {
    Machine.requireProgram("prlimit");
    Machine.requireProgram("setpriv");
    List<String> user = Machine.IS_ROOT ? List.of("setpriv", "--bounding-set=-all") : List.of();
    List<String> java = Jdk.current().command(List.of(HEAP), "Allocates", 300);
    try (Running target = Workload.start(Command.of(user, java))) {
      Command jfathom =
          Command.of(user, "prlimit", "--nofile=256", Project.LAUNCHER, ALLOC, target.pid());
      Profiled profile = record(target, jfathom, 1.5);

      assertThat(profile.summary()).contains("alloc: Only the ", "raise ulimit -n");
      assertThat(profile.thread("allocator").under("Allocates.round").total()).isPositive();
    }
  }

  private static void assertHalves(Jdk jdk, String flags) {
    try (Running target = Workload.start(jdk, List.of((HEAP + " " + flags).split(" ")), "Halves")) {
      Profiled profile = record(target, Command.jfathom(ALLOC, target.pid()), 1.5);

      Collapsed bytes = profile.thread("main");
      assertTotal(bytes, target);
      assertShare(profile, bytes.shareUnder("Halves.small"), 0.5);
      assertShare(profile, bytes.shareUnder("Halves.large"), 0.5);
    }
  }

  private static void assertTotal(Collapsed bytes, Running target) {
    assertThat((double) bytes.total())
        .as("%s", bytes)
        .isCloseTo(countedBy(target), within(TOTAL_BYTES_OFF));
  }

  private static void assertShare(Profiled profile, double share, double truth) {
    assertThat(share)
        .as("%s%s", profile.summary(), profile.all())
        .isCloseTo(truth, within(StatedError.ofShares(profile)));
  }

  private static Profiled record(Running target, Command command, double cpuSeconds) {
    try (Running jfathom = command.start()) {
      jfathom.await("the recording", () -> Proc.isCounting(jfathom.pid(), 1));
      target.type(cpuSeconds + "\n");
      target.await("the end", () -> target.stdout().matches("(?s).*done .*\n"));
      jfathom.signal("TERM");
      return Profiled.of(jfathom.finish());
    }
  }

  private static double countedBy(Running target) {
    return Double.parseDouble(target.stdout().replaceFirst("(?s).*done (\\d+) .*", "$1"));
  }
}
