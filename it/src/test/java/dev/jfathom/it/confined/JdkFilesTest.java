package dev.jfathom.it.confined;

import static dev.jfathom.it.confined.Seen.HIDDEN_IN_DUMP;
import static dev.jfathom.it.confined.Seen.HIDDEN_IN_PROFILE;
import static dev.jfathom.it.confined.Seen.NAMELESS_IN_PROFILE;
import static dev.jfathom.it.confined.Stage.AS_WE_ARE;
import static dev.jfathom.it.confined.Stage.JDK;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Running;
import dev.jfathom.linux.proc.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Java frames need none of a JDK's files; the names inside libjvm.so come from the right one. */
class JdkFilesTest {
  private static final String LIBRARY = "lib/server/libjvm.so";
  private static final int OWNER = 61004;

  private static Stage stage;

  @BeforeAll
  static void setTheStage(@TempDir Path folder) throws IOException {
    Machine.require(Machine.IS_ROOT || Host.ptraceScope() == 0, "kernel.yama.ptrace_scope 0");
    stage = new Stage(folder);
  }

  @AfterAll
  static void clearTheStage() {
    if (stage != null) {
      stage.removeLinks();
    }
  }

  @Test
  void deletedOrReplacedWhileRunning() throws IOException {
    List<String> asOwner = Machine.asUser(OWNER);
    Machine.require(Host.ptraceScope() == 0, "kernel.yama.ptrace_scope 0");
    Path jdk = stage.copyOfJdk("upgraded");
    try (Running target = stage.start(asOwner, stage.tenant(jdk))) {
      Files.delete(jdk.resolve(LIBRARY));
      assertThat(Seen.dumpTenant(stage, asOwner, target.pid())).doesNotContain(HIDDEN_IN_DUMP);

      Files.copy(JDK.resolve("lib/libjava.so"), jdk.resolve(LIBRARY));
      Seen.recordTenant(stage, asOwner, target.pid(), NAMELESS_IN_PROFILE);
      assertThat(Seen.dumpTenant(stage, AS_WE_ARE, target.pid())).contains(HIDDEN_IN_DUMP);

      Files.copy(JDK.resolve(LIBRARY), jdk.resolve(LIBRARY), REPLACE_EXISTING);
      assertThat(Seen.dumpTenant(stage, asOwner, target.pid())).contains(HIDDEN_IN_DUMP);
    }
  }

  @Test
  void strippedWithAndWithoutItsDebugFile() throws IOException {
    Machine.requireProgram("objcopy");
    Path jdk = stage.copyOfJdk("stripped");
    Path library = jdk.resolve(LIBRARY);
    Path debug = stage.folder.resolve("libjvm.symbols");
    Command.of("objcopy", "--only-keep-debug", library, debug).run().succeeded();
    Command.of("objcopy", "--strip-all", "-R.gnu_debuglink", library).run().succeeded();
    Command.of("objcopy", "--add-gnu-debuglink=" + debug, library).run().succeeded();

    try (Running target = stage.start(stage.tenant(jdk))) {
      String note = "No symbol table of libjvm.so was found";
      assertThat(Seen.recordTenant(stage, AS_WE_ARE, target.pid(), NAMELESS_IN_PROFILE).summary())
          .containsOnlyOnce(note);
      assertThat(Seen.dumpTenant(stage, AS_WE_ARE, target.pid())).doesNotContain(HIDDEN_IN_DUMP);

      Files.move(debug, library.resolveSibling(debug.getFileName()));
      assertThat(Seen.recordTenant(stage, AS_WE_ARE, target.pid(), HIDDEN_IN_PROFILE).summary())
          .doesNotContain(note);
      assertThat(Seen.dumpTenant(stage, AS_WE_ARE, target.pid())).contains(HIDDEN_IN_DUMP);
    }
  }

  @Test
  @Tag("slow")
  void aJlinkImageOfJavaBase() {
    Machine.requireProgram("objcopy");
    Path image = stage.folder.resolve("image");
    Command.of(
            List.of(JDK.resolve("bin/jlink"), "-J-XX:TieredStopAtLevel=1"),
            List.of("--add-modules", "java.base", "--strip-debug", "--output", image))
        .run()
        .succeeded();

    try (Running target = stage.start(stage.tenant(image))) {
      Seen.recordTenant(stage, AS_WE_ARE, target.pid());
      Seen.dumpTenant(stage, AS_WE_ARE, target.pid());
    }
  }
}
