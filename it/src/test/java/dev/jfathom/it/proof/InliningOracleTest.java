package dev.jfathom.it.proof;

import static dev.jfathom.it.harness.JvmFlags.EXACT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.hotspot.HotSpot;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Unwindings;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.process.replay.NamedStack;
import dev.jfathom.process.unwind.ProcessImages;
import dev.jfathom.process.unwind.Unwinding;
import dev.jfathom.recorder.fixture.FixtureRecorder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Checks that frames derived from safepoints alone agree with those under DebugNonSafepoints, in
 * javac's compiled code. Each sampled pc is looked up twice in one JVM that has the flag: with all
 * PcDescs, which is the oracle, and with only those of safepoints.
 */
@Tag("slow")
class InliningOracleTest {
  /** With {@code -Dproof.compilations=40}, most samples are in C2's code. */
  private static final int WARM_UP_COMPILATIONS = Integer.getInteger("proof.compilations", 0);

  private static final int SAMPLES = 4000;
  private static final double PROMISED = 0.95;

  /** Chance exceeds this many standard errors about once in 30,000 times. */
  private static final int STANDARD_ERRORS = 4;

  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void unmarkedLeavesAgreeWithTheFlag(Jdk jdk) {
    Agreement all = new Agreement();
    Agreement byC1 = new Agreement();
    Agreement byC2 = new Agreement();
    int markedWithFlag = 0;
    try (Running javac =
        Workload.start(
            jdk, EXACT, "CompileLoop", 600, Project.COMPILE_LOOP_INPUT, WARM_UP_COMPILATIONS)) {
      List<Long> pcs = compiledPcs(javac.pid());
      javac.signal("STOP");
      ProcessFiles files = new ProcessFiles(javac.pid());
      FrameTable frames = new FrameTable();
      Unwinding oracle = Unwindings.of(javac.pid(), frames, false);
      oracle.openRuntime();
      SafepointsOnly memory =
          new SafepointsOnly(
              new ProcessMemory(javac.pid()),
              oracle.modules().stream()
                      .filter(module -> module.fileName().equals(HotSpot.LIBRARY))
                      .findAny()
                      .orElseThrow()
                  ::addressOf);
      Unwinding stripped =
          new Unwinding(files.architecture(), memory, new ProcessImages(files), frames, false);
      stripped.openRuntime();
      for (long pc : pcs) {
        List<Frame> truth = framesAt(oracle, frames, files.architecture(), pc);
        // The code may have been freed between its sample and the stop.
        if (truth.stream().anyMatch(InlinedCode::is)) {
          markedWithFlag++;
        } else if (!truth.isEmpty()) {
          memory.strip(pc);
          List<Frame> known = framesAt(stripped, frames, files.architecture(), pc);
          all.add(truth, known);
          (truth.getFirst().kind() == FrameKind.BASELINE ? byC1 : byC2).add(truth, known);
        }
      }
    }

    System.out.printf("javac on %s: %s%n  C1: %s%n  C2: %s%n", jdk, all, byC1, byC2);
    assertThat(all.samples).as("samples in code that still exists").isGreaterThan(SAMPLES / 4);
    // A tiny method can have PcDescs at safepoints only, and then looks as if the flag was off.
    assertPromise(
        "samples that the flag explains", all.samples, all.samples + markedWithFlag, 0.998);
    for (Agreement part : List.of(all, byC1, byC2)) {
      assertPromise("unmarked leaves", part.rightLeaves, part.unmarked(), PROMISED);
      assertPromise("frames under a mark", part.rightCallers, part.marked, 0.9);
    }
    assertPromise("lines", all.rightLines, all.lines, 0.9);
    // Marking everything, or giving no line and no name, would agree with any oracle.
    assertPromise("samples that are not marked", all.unmarked(), all.samples, 0.25);
    assertPromise("unmarked samples of C1 with a line", byC1.lines, byC1.unmarked(), 0.2);
    assertPromise("hidden leaves that are named", all.named, all.hidden, 0.6);
  }

  private static void assertPromise(String what, int good, int of, double share) {
    double error = Math.sqrt(of * share * (1 - share));
    assertThat((double) good)
        .as("%s, of %d", what, of)
        .isGreaterThanOrEqualTo(of * share - STANDARD_ERRORS * error);
  }

  /** The pcs of samples that were taken in a compiled method. */
  private static List<Long> compiledPcs(int pid) {
    List<Long> pcs = new ArrayList<>();
    new FixtureRecorder(pid, false)
        .record(
            "last",
            (snapshot, stack) -> {
              if (!compiledFrames(stack).isEmpty()) {
                pcs.add(snapshot.registers().pc());
              }
              return pcs.size() >= SAMPLES;
            },
            Duration.ofMinutes(2));
    return pcs;
  }

  /** The top frames depend on the pc alone, so the stack can be empty. */
  private static List<Frame> framesAt(
      Unwinding unwinding, FrameTable frames, Architecture cpu, long pc) {
    StackSnapshot snapshot = new StackSnapshot(cpu);
    snapshot.identify(0, 0, System.nanoTime());
    snapshot.registers().setPc(pc);
    snapshot.registers().setSp(0);
    snapshot.prepareStack(0, 0);
    unwinding.targetAdvanced();
    return compiledFrames(NamedStack.of(unwinding.walk(snapshot), frames));
  }

  /** From the compiled method at the top of a stack inwards; empty if other code is at the top. */
  private static List<Frame> compiledFrames(NamedStack stack) {
    List<Frame> frames = stack.frames();
    int host = (int) frames.stream().takeWhile(InlinedCode::isPartOfCaller).count();
    FrameKind kind = host < frames.size() ? frames.get(host).kind() : FrameKind.MARKER;
    return kind == FrameKind.COMPILED || kind == FrameKind.BASELINE
        ? frames.subList(0, host + 1).reversed()
        : List.of();
  }
}
