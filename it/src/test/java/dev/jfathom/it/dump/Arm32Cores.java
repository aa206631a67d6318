package dev.jfathom.it.dump;

import dev.jfathom.it.harness.Arm32Programs.Build;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Cores;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.OtherCpu;
import dev.jfathom.it.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/**
 * The committed cores of {@code shapes crash}. Each archive has a core, its program, and the
 * checksums of its libraries, which come from Debian's cross compiler.
 */
public final class Arm32Cores {
  private static final String CHECKSUMS = "libraries.sha256";

  private Arm32Cores() {}

  /** In the guest: leaves a core in the build's folder. */
  public static void crash(Build build) throws IOException {
    List<Object> command = List.of("env", "-i", build.install(), "crash");
    Path core = Cores.ofCommand(command, Files.createTempDirectory("crash"));
    Files.copy(core, build.folder().resolve("core"), StandardCopyOption.REPLACE_EXISTING);
  }

  /** On the host, after that. */
  public static void pack() {
    for (Build build : Build.values()) {
      String script =
          "sha256sum *.so.* >$1 && tar -cJf \"$0\" --numeric-owner --mtime=@0 core shapes $1";
      Command.of("sh", "-c", script, archiveOf(build), CHECKSUMS)
          .in(build.folder())
          .run()
          .succeeded();
    }
  }

  /** Returns the program, which has its core and its libraries beside it. */
  static Path unpack(Build build, Path sysroot) throws IOException {
    Path folder = Files.createDirectories(Path.of(sysroot + build.home().toString()));
    OtherCpu.ARM32.copyLibraries(folder);
    Command.of("tar", "-xJof", archiveOf(build)).in(folder).run().succeeded();
    Machine.require(
        Command.of("sha256sum", "-c", CHECKSUMS).in(folder).run().status() == 0,
        "Debian 12's arm32 libraries, or new cores by scripts/record-fixtures arm32");
    return folder.resolve("shapes");
  }

  private static Path archiveOf(Build build) {
    return Project.ROOT.resolve("it/src/test/cores/arm32-" + build + ".tar.xz");
  }
}
