package dev.jfathom.it.dotnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.walk.Positions;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.it.harness.Dotnet;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Unwindings;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.it.proof.SteppedThread;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.process.replay.NamedStack;
import dev.jfathom.process.unwind.Unwinding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Walks the stack of the workload Tour after every instruction. The truth is the list of return
 * addresses that the stepped calls have pushed, which takes no unwinding.
 */
class SteppedTourTest {
  private static final int ROUNDS = 2;
  private static final int MAX_STEPS = 100_000;
  private static final int LONGEST_CALL = 15;

  private record Call(long slot, long returnAddress) {}

  @ParameterizedTest
  @MethodSource(Dotnet.ALL)
  void inOptimisedCode(Dotnet dotnet) {
    stepThrough(dotnet, "DOTNET_TieredCompilation");
  }

  /** Without call counting, methods stay at tier 0, and the framework stays precompiled. */
  @ParameterizedTest
  @MethodSource(Dotnet.ALL)
  void inQuickAndPrecompiledCode(Dotnet dotnet) {
    stepThrough(dotnet, "DOTNET_TC_CallCounting");
  }

  private static void stepThrough(Dotnet dotnet, String switchedOff) {
    try (Running target =
        Workload.start(Dotnet.command(dotnet.words("Tour")).with(switchedOff, 0))) {
      ProcessFiles files = new ProcessFiles(target.pid());
      int tid =
          IntStream.of(files.threads())
              .filter(id -> files.comm(id).orElse("").equals("tour"))
              .findAny()
              .orElseThrow();
      FrameTable frames = new FrameTable();
      Unwinding unwinding = Unwindings.of(target.pid(), frames, true);
      unwinding.openRunningRuntime();
      try (SteppedThread thread = new SteppedThread(target.pid(), tid)) {
        Set<String> tops = judge(thread, unwinding, frames);

        assertThat(tops)
            .contains("Leaf", "Recursive", "TailCall", "LargeFrame", "Growing", "WithFinally")
            .contains("ByCase", "Sides", "Same<T>", "Compare", "qsort", "call stub");
      }
    }
  }

  /** Returns the names of the top frames. */
  private static Set<String> judge(SteppedThread thread, Unwinding unwinding, FrameTable frames) {
    Positions positions = new Positions();
    List<Call> calls = new ArrayList<>();
    List<Long> outer = List.of();
    Set<String> tops = new TreeSet<>();
    Set<String> faults = new LinkedHashSet<>();
    long lastPc = 0;
    long lastSp = 0;
    int steps = 0;
    for (int rounds = -1; rounds < ROUNDS; steps++) {
      assertThat(steps).isLessThan(MAX_STEPS);
      StackSnapshot snapshot = thread.step();
      long pc = snapshot.registers().pc();
      long sp = snapshot.registers().sp();
      long pushed = snapshot.word(sp);
      boolean isCall =
          sp == lastSp - Long.BYTES && pushed > lastPc && pushed - lastPc <= LONGEST_CALL;
      lastPc = pc;
      lastSp = sp;
      calls.removeIf(call -> call.slot() < sp);
      unwinding.targetAdvanced();
      NamedStack stack = NamedStack.of(unwinding.walk(snapshot, positions), frames);
      List<Long> walked =
          IntStream.range(1, stack.frames().size()).mapToObj(positions::pc).toList();
      String top = stack.frames().isEmpty() ? "" : stack.frames().getFirst().routine().name();
      if (isCall && top.equals("Round")) {
        rounds++;
        outer = outer.isEmpty() ? walked.subList(1, walked.size()) : outer;
      }
      if (rounds >= 0) {
        if (isCall) {
          calls.addFirst(new Call(sp, pushed));
        }
        List<Long> truth =
            Stream.concat(calls.stream().map(Call::returnAddress), outer.stream()).toList();
        tops.add(top);
        if (!stack.isComplete() || !isTrue(walked, truth, stack)) {
          faults.add(
              "at %#x, not %s:%n%s"
                  .formatted(pc, truth.stream().map(Long::toHexString).toList(), stack.text()));
        }
      }
    }
    System.out.println(steps + " instructions, " + faults.size() + " wrong or marked");
    assertThat(faults).isEmpty();
    return tops;
  }

  /** A finally block and the method that has called it are one frame. */
  private static boolean isTrue(List<Long> walked, List<Long> truth, NamedStack stack) {
    List<String> names = stack.frames().stream().map(frame -> frame.routine().name()).toList();
    List<Long> expected = new ArrayList<>(truth);
    if (names.contains("WithFinally") && truth.size() == walked.size() + 1) {
      expected.remove(names.indexOf("WithFinally"));
    }
    return walked.equals(expected)
        && Collections.frequency(names, "Travel") == 1
        && Collections.frequency(names, "WithFinally") <= 1;
  }
}
