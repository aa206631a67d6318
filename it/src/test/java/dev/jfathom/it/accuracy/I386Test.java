package dev.jfathom.it.accuracy;

import static dev.jfathom.it.accuracy.Profiled.assertAtLeast;
import static dev.jfathom.it.accuracy.Profiled.assertShare;
import static dev.jfathom.it.harness.JvmFlags.EXACT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.benchmark.Truths;
import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.OtherCpu;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Shapes;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Profiles of 32-bit x86 processes. */
class I386Test {
  private static final double COMPLETE = 0.99;

  /** A busy host gives few samples in a second, so recordings are added up to this many. */
  private static final int SAMPLES = 200;

  private static final int MAX_RECORDINGS = 30;

  @Test
  void aLaunchedShellStartsANativeProgram(@TempDir Path folder) throws IOException {
    Path program = OtherCpu.I386.buildShapes(folder, "-O2");
    Path file = folder.resolve("profile.collapsed");
    List<Object> shell = List.of("sh", "-c", "\"$0\"; true", program);

    Collapsed touring =
        gather(() -> {
          try (Running jfathom =
              Command.jfathom("-d", 1, "-i", "1ms", "-f", file, "--", shell).start()) {
            jfathom.awaitStderr("Wrote");
          }
          return Collapsed.read(file).where(stack -> stack.hasMatch("tour|leaf|recursive"));
        });

    assertAtLeast(touring, Profiled::isComplete, COMPLETE);
    assertThat(touring.where(s -> Profiled.isComplete(s) && !Shapes.isOnTour(s.frames())).stacks())
        .isEmpty();
  }

  @Test
  void chainHasOnlyItsEdgesWithBothEngines() {
    try (Running target = Workload.start(OtherCpu.i386Jdk(), EXACT, "Chain", 600)) {
      for (String engine : List.of("perf", "stop")) {
        Collapsed main = mainThread(target, _ -> true, "--engine", engine);

        assertAtLeast(main, Profiled::isComplete, COMPLETE);
        assertAtLeast(main.where(Profiled::isComplete), s -> !Truths.isImpossibleChain(s), 0.999);
      }
    }
  }

  @Test
  @Tag("slow")
  void splitIsSixtyThirtyTen() {
    try (Running target = Workload.start(OtherCpu.i386Jdk(), List.of(), "Split", 600)) {
      Collapsed kernel = mainThread(target, stack -> stack.has("Split.kernel"));

      assertShare(kernel, stack -> stack.has("Split$Sixty.run", "Split.kernel"), 0.6, 0.01);
      assertShare(kernel, stack -> stack.has("Split$Thirty.run", "Split.kernel"), 0.3, 0.01);
      assertShare(kernel, stack -> stack.has("Split$Ten.run", "Split.kernel"), 0.1, 0.01);
    }
  }

  @Test
  @Tag("slow")
  void timeInStubsGoesToTheirCallers() {
    try (Running target = Workload.start(OtherCpu.i386Jdk(), List.of(), "Stubs", 600)) {
      Collapsed main = mainThread(target, _ -> true);

      assertAtLeast(main, stack -> stack.root().equals("Stubs.main"), COMPLETE);
      for (String phase : List.of("Copy", "Itable", "Vtable", "Pow", "Sin", "Crc", "Clock")) {
        assertShare(main, stack -> stack.has("Stubs$" + phase + ".run"), 1.0 / 7, 0.1);
      }
    }
  }

  /** The arguments of the VM's slow paths are on the stack here. */
  @Test
  @Tag("slow")
  void allocationsHaveTheirClasses() {
    try (Running target = Workload.start(OtherCpu.i386Jdk(), List.of("-Xmx128m"), "Allocates")) {
      target.type("600\n");

      Collapsed small =
          gather(target, profile -> profile.all().under("Allocates.small"), List.of("-e", "alloc"));

      assertThat(small.shareUnder("Allocates.small", "Allocates$Node_[i]")).isGreaterThan(0.9);
    }
  }

  private static Collapsed mainThread(
      Running target, Predicate<Collapsed.Stack> wanted, Object... options) {
    return gather(
        target,
        profile -> profile.thread("main").where(wanted.and(s -> !s.root().equals("[unsampled]"))),
        List.of("-i", "1ms", List.of(options)));
  }

  private static Collapsed gather(
      Running target, Function<Profiled, Collapsed> part, List<?> options) {
    return gather(() -> part.apply(Profiled.attach(target, "-d", 1, options)));
  }

  private static Collapsed gather(Supplier<Collapsed> recording) {
    List<Collapsed.Stack> stacks = new ArrayList<>();
    for (int i = 0; i < MAX_RECORDINGS && new Collapsed(stacks).total() < SAMPLES; i++) {
      stacks.addAll(recording.get().stacks());
    }
    return new Collapsed(stacks);
  }
}
