package dev.jfathom.it.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.OtherCpu;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Shapes;
import dev.jfathom.it.harness.Unwindings;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.process.replay.NamedStack;
import dev.jfathom.process.unwind.Unwinding;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Walks the stack of a 32-bit {@code shapes.c} after every instruction of its tour. */
class EveryNativeInstructionTest {
  /** More than the tour has, however it is compiled. */
  private static final int INSTRUCTIONS = 6000;

  /** For a machine with no test runner and no compiler. The arguments are programs. */
  public static void main(String[] args) {
    for (String program : args) {
      stepThrough(Path.of(program));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-O2",
        "-O0",
        "-O2 -fno-asynchronous-unwind-tables",
        "-O0 -fno-asynchronous-unwind-tables"
      })
  void everyWalkOnI386IsTrueOrMarked(String flags, @TempDir Path folder) throws IOException {
    stepThrough(OtherCpu.I386.buildShapes(folder, flags.split(" ", -1)));
  }

  private static void stepThrough(Path program) {
    List<NamedStack> stacks = new ArrayList<>();
    // As a child of the shell, it has no reaper in this JVM.
    try (Running shell = Workload.start(Command.of("sh", "-c", "\"$0\"; true", program))) {
      int pid = (int) shell.child().pid();
      FrameTable frames = new FrameTable();
      Unwinding unwinding = Unwindings.of(pid, frames, true);
      try (SteppedThread thread = new SteppedThread(pid, pid)) {
        while (stacks.size() < INSTRUCTIONS) {
          NamedStack stack = NamedStack.of(unwinding.walk(thread.step()), frames);
          // It may still be on its way from "ready" to the tour.
          if (!stacks.isEmpty() || stack.top().endsWith("`tour")) {
            stacks.add(stack);
          }
        }
      }
    }

    assertThat(stacks.stream().filter(stack -> !isAllowed(stack)).map(NamedStack::text).distinct())
        .as("wrong or marked stacks of %s", program)
        .isEmpty();
    assertThat(stacks.stream().filter(NamedStack::isComplete).count())
        .isGreaterThan(INSTRUCTIONS * 99L / 100);
    assertThat(stacks.stream().map(stack -> Shapes.functionsIn(namesIn(stack))))
        .contains(
            "main tour with_alloca variadic large_frame in_doubles leaf",
            "main tour recursive recursive recursive recursive leaf",
            "main tour by_case leaf");
  }

  private static boolean isAllowed(NamedStack stack) {
    // With no table, no trace gets past the indirect jump of a switch.
    return stack.isComplete()
        ? Shapes.isOnTour(namesIn(stack))
        : stack.guessed() && stack.top().endsWith("`by_case");
  }

  private static List<String> namesIn(NamedStack stack) {
    return stack.frames().reversed().stream().map(frame -> frame.routine().name()).toList();
  }
}
