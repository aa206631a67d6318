package dev.jfathom.it.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Collapsed.Stack;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.SystemCalls;
import dev.jfathom.it.harness.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Stacks far deeper than perf's copy are whole, or marked. */
class DeepTest {
  private static final String COMPILED = "-Xmixed";
  private static final String INTERPRETED = "-Xint";
  private static final String TOO_DEEP = "[incomplete: stack deeper than the copy]";

  /** With -Ddeep.matrix=true, every case runs on every JDK. */
  static Stream<Arguments> cases() {
    List<Arguments> cases = new ArrayList<>();
    for (Jdk jdk : Jdk.longTerm()) {
      cases.add(Arguments.of(jdk, 20_000, COMPILED));
      if (jdk.release() == 8
          || jdk.release() == Jdk.current().release()
          || Boolean.getBoolean("deep.matrix")) {
        cases.add(Arguments.of(jdk, 20_000, INTERPRETED));
        cases.add(Arguments.of(jdk, 3000, COMPILED));
        cases.add(Arguments.of(jdk, 3000, INTERPRETED));
      }
    }
    return cases.stream();
  }

  @ParameterizedTest(name = "{0}, {1} frames, {2}")
  @MethodSource("cases")
  @Tag("slow")
  void stacksAreExactAfterTheHandover(Jdk jdk, int depth, String mode) {
    try (Running target = Workload.start(jdk, List.of(mode), "Deep", 600, depth)) {
      assertExact(Collapsed.parse(record(target, "auto").stdout()), depth);
    }
  }

  @ParameterizedTest(name = "{0}, {1} frames, {2}")
  @MethodSource("cases")
  @Tag("slow")
  void stacksAreExactWithBpf(Jdk jdk, int depth, String mode) {
    Machine.requireBpf();
    try (Running target = Workload.start(jdk, List.of(mode), "Deep", 600, depth)) {
      assertExact(Collapsed.parse(record(target, "bpf").stdout()), depth);
    }
  }

  @Test
  void perfAloneMarksThemAndTheSummarySaysWhichEngineRan() {
    try (Running target =
        Workload.start(Jdk.current(), List.of(INTERPRETED), "Deep", 600, 65_536)) {
      Result perf = record(target, "perf");
      Result auto = record(target, "auto");

      assertThat(perf.stderr()).contains(" perf engine").doesNotContain("suspen");
      assertThat(roots(perf)).containsOnly(TOO_DEEP);
      assertThat(auto.stderr()).contains("perf and stop engine", "The longest suspension took");
      assertExact(Collapsed.parse(auto.stdout()), 65_536);
    }
  }

  @Test
  void pastTheLimitAStackIsCutAndMarked() {
    try (Running target = Workload.start(Jdk.current(), List.of(), "Deep", 600, 140_000)) {
      assertThat(roots(record(target, "stop"))).containsOnly("[incomplete: depth limit]");
    }
  }

  private static Result record(Running target, String engine) {
    // Without BPF, auto is perf with a handover to the stop engine.
    List<?> wrapper = engine.equals("auto") ? Workload.denying(SystemCalls.BPF) : List.of();
    return Command.jfathomBehind(
            wrapper, "--engine", engine, "-d", 0.4, "-i", "3ms", "-o", "collapsed", target.pid())
        .run()
        .succeeded();
  }

  private static List<String> roots(Result result) {
    return diving(Collapsed.parse(result.stdout())).stacks().stream().map(Stack::root).toList();
  }

  private static Collapsed diving(Collapsed all) {
    return all.where(stack -> stack.frames().stream().anyMatch(frame -> frame.startsWith("Deep")));
  }

  private static void assertExact(Collapsed all, int depth) {
    List<String> truth = new ArrayList<>(List.of("Deep$Diver.run"));
    truth.addAll(Collections.nCopies(depth, "Deep.descend"));
    truth.add("Deep.spin");
    Collapsed diving = diving(all);
    long exact = diving.where(s -> Collections.indexOfSubList(s.frames(), truth) == 0).total();
    long early = diving.where(stack -> stack.root().equals(TOO_DEEP)).total();

    assertThat(exact).isPositive();
    // How soon the handover comes is up to the scheduler; scripts/accuracy counts these too.
    assertThat(early).as("marked before the handover").isLessThan(2 * exact);
    assertThat(diving.total() - early - exact)
        .as("inexact among %d", diving.total())
        .isLessThanOrEqualTo(Math.ceilDiv(diving.total(), 100));
  }
}
