package dev.jfathom.it.accuracy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A thread that waits in a compiled native method has a whole stack, with no guess. */
class NativeWrappersTest {
  private static final List<String> THREADS =
      List.of("parking", "sleeping", "waiting", "selecting", "accepting");

  /** Compiles the methods that wait before their first call, and little else. */
  static final List<String> COMPILED =
      Stream.concat(
              Stream.of("-Xcomp", "-XX:TieredStopAtLevel=1", "-XX:CompileCommand=quiet"),
              Stream.of("park", "sleep*", "wait*", "epollWait", "accept*", "*Accept")
                  .map("-XX:CompileCommand=compileonly,*::"::concat))
          .toList();

  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void waitsAreComplete(Jdk jdk) {
    try (Running target = Workload.start(jdk, COMPILED, "WrappedWaits")) {
      target.await("every thread to wait", () -> Proc.threadStates(target.pid()).matches("S+"));
      Profiled profile = Profiled.attach(target, "-e", "wall", "-d", 0.2, "-a");

      for (String name : THREADS) {
        Collapsed stacks = profile.thread(name);
        assertThat(stacks.stacks())
            .isNotEmpty()
            .allMatch(Profiled::isComplete)
            .allMatch(stack -> stack.hasMatch("WrappedWaits\\." + name + "_.*"));
        assertThat(stacks.stacks())
            .as("the last Java frame is compiled")
            .anyMatch(stack -> stack.toString().matches(".*_\\[j](;[^;]*(?<!_\\[[01ij]]))* \\d+"));
      }
    }
  }
}
