package dev.jfathom.it.dump;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The wrapper of a native method has no debug information that would tell its monitor. */
class NativeLocksTest {
  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void aCompiledSynchronizedNativeMethodShowsItsMonitor(Jdk jdk, @TempDir Path folder) {
    Path library = Workload.buildLibrary("naps", folder);
    try (Running target = Workload.start(jdk, List.of("-Xbatch"), "Naps", library)) {
      target.await(
          "two naps", () -> Printed.of(target).text().split("pause \\(libc", -1).length == 3);
      Printed ours = Printed.of(target);
      Printed jstack = Printed.byJstack(jdk, target);

      assertThat(ours.lockLines("object")).containsExactly("onObject: locked (a Naps$Special)");
      assertThat(ours.lockLines("class"))
          .containsExactly("onClass: locked (a java.lang.Class for Naps)");
      for (String name : List.of("object", "class")) {
        assertThat(jstack.thread(name))
            .contains(ours.thread(name).replaceFirst("(?s).*(- locked <0x\\w+>).*", "$1"));
      }
    }
  }
}
