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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The bounds here allow for a busy host; scripts/accuracy has the tight figures. */
class AllocationsTest {
  private static final List<String> ALLOC =
      List.of("-e", "alloc", "--total", "-t", "-o", "collapsed");
  private static final String HEAP = "-Xmx128m";
  private static final Map<Integer, String> COLLECTORS =
      Map.of(11, "-XX:+UseSerialGC", 21, "-XX:+UseZGC", 25, "-XX:+UseParallelGC");

  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void attributesBytesToSitesAndClasses(Jdk jdk) {
    List<String> flags = List.of(HEAP, COLLECTORS.getOrDefault(jdk.release(), "-XX:+UseG1GC"));
    try (Running target = Workload.start(jdk, flags, "Allocates")) {
      Collapsed bytes =
          record(target, Command.jfathom(ALLOC, target.pid()), 1.2).thread("allocator");

      assertThat(bytes.total() / countedBy(target)).as("%s", bytes).isBetween(0.5, 2.0);
      assertThat(bytes.shareUnder("Allocates.round", "Allocates.small", "Allocates$Node_[i]"))
          .as("%s", bytes)
          .isCloseTo(0.6, within(0.25));
      assertThat(bytes.shareUnder("Allocates.middling", "byte[]_[i]")).isCloseTo(0.3, within(0.25));
      assertThat(bytes.shareUnder("Allocates.large", "long[]_[k]")).isBetween(0.001, 0.5);
      assertThat(bytes.share(Profiled::isComplete)).isGreaterThan(0.5);
    }
  }

  @Test
  void limitsTheRateWhereEveryObjectTakesTheSlowPath() {
    try (Running target =
        Workload.start(Jdk.current(), List.of(HEAP, "-XX:-UseTLAB"), "Allocates")) {
      Profiled profile = record(target, Command.jfathom(ALLOC, "-i", "1", target.pid()), 0.7);

      Collapsed bytes = profile.thread("allocator");
      assertThat(profile.summary())
          .contains("To spare the target, alloc was watched for", " lost", "% complete");
      assertThat(bytes.under("Allocates.small", "Allocates$Node_[k]").total()).isPositive();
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

      assertThat(profile.summary()).contains("For alloc: Only the ", "raise ulimit -n");
      assertThat(profile.thread("allocator").under("Allocates.round").total()).isPositive();
    }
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
