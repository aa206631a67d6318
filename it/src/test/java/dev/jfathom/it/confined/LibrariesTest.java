package dev.jfathom.it.confined;

import static dev.jfathom.it.confined.Stage.AS_WE_ARE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.linux.proc.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Native libraries that do not stay, or do not say how to unwind them. */
class LibrariesTest {
  private static final Path MUSL = Path.of("/usr/lib/x86_64-linux-musl/libc.a");
  private static final List<String> FLAGS =
      List.of("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1");

  private static Stage stage;

  @BeforeAll
  static void setTheStage(@TempDir Path folder) throws IOException {
    Machine.require(Machine.IS_ROOT || Host.ptraceScope() == 0, "kernel.yama.ptrace_scope 0");
    stage = new Stage(folder);
  }

  /**
   * Each library is unloaded before its samples are read. Mapping events identify it, except in the
   * first moment of a recording.
   */
  @Test
  void twoThatTakeTurnsAtOneAddressKeepTheirOwnNames() {
    try (Running target =
        Workload.start(Jdk.current(), FLAGS, "Plugins", 10, plugin("first"), plugin("second"))) {
      Seen seen = Seen.record(stage, AS_WE_ARE, target.pid(), s -> working(s).total() > 200);

      assertThat(
              working(seen)
                  .share(stack -> stack.has("Plugins.first") == stack.has("enter", "first_work")))
          .as("%s", seen)
          .isGreaterThan(0.85);
    }
  }

  @Test
  void javaFramesSurviveACLibraryWithoutTables() {
    Machine.require(Files.exists(MUSL), "musl-dev");
    Path library =
        Workload.buildLibrary(
            "bare",
            stage.folder,
            List.of("-O2", "-fno-asynchronous-unwind-tables", "-nostdlib", MUSL),
            "-Wl,--exclude-libs,ALL");
    try (Running target = Workload.start(Jdk.current(), FLAGS, "Bare", library)) {
      Seen seen = Seen.record(stage, AS_WE_ARE, target.pid(), s -> sorting(s).total() > 30);
      Collapsed sorting = sorting(seen);
      String dump = stage.jfathom(AS_WE_ARE, "dump", target.pid()).run().succeeded().stdout();

      assertThat(sorting.shareUnder("Bare.sorts", "Bare.sort"))
          .as("%s", sorting)
          .isGreaterThan(0.9);
      assertThat(Seen.threadIn(dump, "main"))
          .containsSubsequence("syscall", "[gap]", "at Bare.block(", "at Bare.main(");
    }
  }

  private static Collapsed sorting(Seen seen) {
    return seen.stacks().where(stack -> stack.hasMatch("sift|trinkle|cycle"));
  }

  private static Collapsed working(Seen seen) {
    return seen.stacks().where(stack -> stack.hasMatch("(first|second)_work"));
  }

  private static Path plugin(String name) {
    try {
      Path built = Workload.buildLibrary("plugin", stage.folder, "-DWORK=" + name + "_work");
      return Files.move(built, built.resolveSibling("lib" + name + ".so"));
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
