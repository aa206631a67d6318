package dev.jfathom.it.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.OtherCpu;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Unwindings;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.process.unwind.Unwinding;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Walks the stack after every instruction of a tour through all of Chain's calls. */
class EveryInstructionTest {
  private static final int MIN_INSTRUCTIONS = 30_000;

  /** Reached only if the walks never show the whole tour. */
  private static final int MAX_INSTRUCTIONS = 1_000_000;

  /** As in a recording, several walks share what has been read of the target. */
  private static final int BATCH = 50;

  /**
   * Reading the clock retries after each kernel tick, so on a slow emulator it may never finish.
   */
  private static final int MAX_STEPS_IN_CLOCK = 200;

  private static final double MAX_MARKED = 0.005;

  enum Mode {
    INTERPRETER(FrameKind.INTERPRETED, 200, "-Xint"),
    C1(FrameKind.BASELINE, 3000, "-XX:TieredStopAtLevel=1"),
    C2(FrameKind.COMPILED, 3000, "-XX:-TieredCompilation");

    final FrameKind kind;
    final int warmUpTours;
    final String flag;

    Mode(FrameKind kind, int warmUpTours, String flag) {
      this.kind = kind;
      this.warmUpTours = warmUpTours;
      this.flag = flag;
    }

    /** Compiling in the foreground has the code ready when the warm-up ends. */
    List<String> flags() {
      return List.of(
          flag,
          "-Xbatch",
          "-XX:CompileThreshold=2000",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:+DebugNonSafepoints");
    }
  }

  private final Faults marked = new Faults();
  private final Faults wrong = new Faults();
  private final Set<List<Frame>> stacks = new HashSet<>();
  private int instructions;
  private int onOtherBranch;

  static Stream<Arguments> everyJdkAndMode() {
    return Jdk.longTerm().stream()
        .flatMap(jdk -> Stream.of(Mode.values()).map(mode -> Arguments.of(jdk, mode)));
  }

  /**
   * For a machine with no test runner. The arguments are a JDK's release and home, and more flags.
   */
  public static void main(String[] args) throws IOException {
    Jdk jdk = new Jdk(Integer.parseInt(args[0]), Path.of(args[1]));
    for (Mode mode : Mode.values()) {
      new EveryInstructionTest().check(jdk, mode, List.of(args).subList(2, args.length));
    }
  }

  @ParameterizedTest
  @MethodSource("everyJdkAndMode")
  void everyWalkIsLegalOrMarked(Jdk jdk, Mode mode) throws IOException {
    check(jdk, mode, List.of());
  }

  private void check(Jdk jdk, Mode mode, List<String> moreFlags) throws IOException {
    List<String> flags = Command.words(mode.flags(), moreFlags);
    try (ClassFiles classes = new ClassFiles(jdk, List.of(Project.WORKLOADS));
        Running target = Workload.start(jdk, flags, "ChainTour", mode.warmUpTours)) {
      TourJudge judge = new TourJudge(new BytecodeOracle(classes));
      int tid = Integer.parseInt(target.stdout().lines().findFirst().orElseThrow());
      stepThroughATour(target.pid(), tid, judge);
      System.out.printf(
          "%s, %s: %d instructions, %d distinct stacks, %d marked, %d wrong, %d on a branch not"
              + " taken%s%s%n",
          jdk,
          mode,
          instructions,
          stacks.size(),
          marked.total(),
          wrong.total(),
          onOtherBranch,
          marked,
          wrong);

      assertThat(wrong.total()).as("wrong stacks:%s", wrong).isZero();
      assertThat((double) marked.total())
          .as("marked stacks:%s", marked)
          .isLessThanOrEqualTo(MAX_MARKED * instructions);
      assertThat(stacks.stream().flatMap(List::stream).map(Call::describe).distinct())
          .anyMatch(frame -> frame.matches("Chain\\..* " + mode.kind))
          .anyMatch(frame -> frame.startsWith("java/lang/reflect/Method.invoke@"))
          .anyMatch(frame -> frame.startsWith("java/lang/invoke/LambdaForm$"))
          .anyMatch(frame -> frame.matches(".*Runtime::.*exception.*"));
      stacks.forEach(stack -> assertDamageIsNoticed(stack, judge));
    }
  }

  @ParameterizedTest
  @EnumSource
  @Tag("slow")
  void alsoOnI386(Mode mode) throws IOException {
    everyWalkIsLegalOrMarked(OtherCpu.i386Jdk(), mode);
  }

  /** Steps until the first walk appears again, after all the others have been seen. */
  private void stepThroughATour(int pid, int tid, TourJudge judge) {
    FrameTable frames = new FrameTable();
    Unwinding unwinding = Unwindings.of(pid, frames, false);
    assertThat(unwinding.openRuntime()).isTrue();
    List<List<String>> walksSeen = new ArrayList<>();
    List<Frame> previous = null;
    boolean cameRound = false;
    int stepsInClock = 0;
    try (SteppedThread thread = new SteppedThread(pid, tid)) {
      for (; !cameRound || instructions < MIN_INSTRUCTIONS; instructions++) {
        if (instructions == MAX_INSTRUCTIONS) {
          throw new AssertionError("saw only " + walksSeen + marked + wrong);
        }
        if (stepsInClock > MAX_STEPS_IN_CLOCK) {
          thread.runFreely();
          stepsInClock = 0;
          previous = null;
        }
        StackSnapshot snapshot = thread.step();
        if (instructions % BATCH == 0) {
          unwinding.targetAdvanced();
        }
        WalkedStack walked = unwinding.walk(snapshot);
        List<Frame> stack = outermostFirst(walked, frames);
        if (walked.stopReason() != StopReason.ROOT || walked.guessed()) {
          marked.add(walked.guessed() ? "guessed" : walked.stopReason().description(), stack, 1);
          previous = null;
          continue;
        }
        if (!stack.equals(previous)) {
          stacks.add(stack);
          fault(previous, stack, judge).ifPresent(fault -> wrong.add(fault, stack, 1));
          List<String> walk = TourJudge.walkIn(stack);
          cameRound |=
              walksSeen.size() == TourJudge.WALKS.size() && walk.equals(walksSeen.getFirst());
          if (TourJudge.WALKS.contains(walk) && !walksSeen.contains(walk)) {
            walksSeen.add(walk);
          }
        }
        stepsInClock = stack.getLast().routine().owner().equals("[vdso]") ? stepsInClock + 1 : 0;
        onOtherBranch += TourJudge.isOnTour(stack) ? 0 : 1;
        previous = stack;
      }
    }
  }

  /**
   * Shows that the checks can fail: they must detect the removal or duplication of any caller that
   * is a physical frame or a method of Chain.
   */
  private static void assertDamageIsNoticed(List<Frame> stack, TourJudge judge) {
    for (Call call : Call.in(stack)) {
      Frame victim = call.caller();
      boolean known =
          victim.kind() != FrameKind.INLINED || victim.routine().owner().equals("Chain");
      // Any method may call step, so behind a method handle the loss of its inlining caller is
      // undetectable.
      boolean hidden =
          call.callee().kind() == FrameKind.INLINED
              && call.callee().routine().name().equals("step");
      if (known && !hidden) {
        for (int copies : new int[] {0, 2}) {
          List<Frame> damaged = call.withCopiesOfCaller(stack, copies);
          assertThat(fault(stack, damaged, judge).or(() -> fault(damaged, stack, judge)))
              .as("%d copies of %s", copies, call)
              .isPresent();
        }
      }
    }
  }

  private static Optional<String> fault(List<Frame> previous, List<Frame> stack, TourJudge judge) {
    return judge
        .fault(stack)
        .or(() -> previous == null ? Optional.empty() : TourJudge.faultInStep(previous, stack));
  }

  private static List<Frame> outermostFirst(WalkedStack walked, FrameTable frames) {
    List<Frame> stack = new ArrayList<>();
    for (int i = walked.depth() - 1; i >= 0; i--) {
      stack.add(frames.get(walked.frame(i)));
    }
    return stack;
  }
}
