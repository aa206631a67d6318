package dev.jfathom.it.accuracy;

import static dev.jfathom.it.accuracy.Profiled.assertAtLeast;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeProgramTest {
  private static final String SOURCE =
      """
      #include <cstdio>
      namespace work {
      template <typename T> __attribute__((noinline)) void spin(volatile T &x) { for (;;) x = x + 1; }
      }
      int main() { volatile long x = 0; puts("ready"); fflush(stdout); work::spin(x); }
      """;

  @Test
  void aProcessWithNoJvmIsProfiledToo(@TempDir Path folder) {
    Machine.requireProgram("g++");
    Path program = folder.resolve("spin");
    Command.of("g++", "-O2", "-xc++", "-o", program, "-").run(SOURCE).succeeded();

    try (Running target = Workload.start(Command.of(program))) {
      Profiled profile = Profiled.attach(target, "-d", "500ms", "-i", "500us");

      assertAtLeast(
          profile.thread("spin"),
          stack -> stack.root().equals("_start") && stack.has("main", "work::spin<long>"),
          1);
      assertThat(profile.summary()).contains("native").doesNotContain("[inlined code]");
    }
  }
}
