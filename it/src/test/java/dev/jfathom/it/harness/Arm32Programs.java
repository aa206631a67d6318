package dev.jfathom.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The arm32 programs that run in the {@link Guest}. */
public final class Arm32Programs {
  /** The builds of {@code shapes.c}, by the table that describes their frames. */
  public enum Build {
    EXIDX("-funwind-tables"),
    DEBUG_FRAME("-g");

    private final String flag;

    Build(String flag) {
      this.flag = flag;
    }

    /** Where both machines see it. */
    public Path folder() {
      return Project.BUILD.resolve("arm32/" + this);
    }

    /** Where it runs, so that its cores name no folder of this machine. */
    public Path home() {
      return Path.of("/tmp/arm32-" + this);
    }

    /** On the host. */
    public void compile() throws IOException {
      Command.of("rm", "-rf", folder()).run().succeeded();
      OtherCpu.ARM32.buildShapes(Files.createDirectories(folder()), home(), "-O2", flag);
    }

    /** In the guest. Returns the program. */
    public Path install() {
      Command.of("cp", "-rT", folder(), home()).run().succeeded();
      return home().resolve("shapes");
    }

    @Override
    public String toString() {
      return this == EXIDX ? "exidx" : "debug-frame";
    }
  }

  private Arm32Programs() {}

  /** On the host: fetches the JVM and compiles the programs. Returns the JVM's root folder. */
  public static Path prepare() throws IOException {
    for (Build build : Build.values()) {
      build.compile();
    }
    Command.of(Project.ROOT.resolve("scripts/guest-root"), "arm32").run().succeeded();
    return OtherCpu.ARM32.root();
  }

  /**
   * In the guest. The methods of Waits are compiled, and those of the JDK are not. Returns when all
   * its threads have reached their waits.
   *
   * @param folder is empty, and will get any core
   */
  public static Running startWaits(Path root, Path folder) {
    Command.of("sh", "-c", "cp \"$0\"/Waits*.class \"$1\"", Project.WORKLOADS, folder)
        .run()
        .succeeded();
    Running waits =
        Workload.start(
            Command.of(
                List.of("sh", Project.ROOT.resolve("it/src/test/guest/arm32-java"), root, folder),
                List.of("-Xmx16m", "-XX:+UseSerialGC", "-XX:ReservedCodeCacheSize=8m", "-Xcomp"),
                List.of("-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,Waits::*"),
                List.of("Waits", 0)));
    waits.await("one running thread", () -> Proc.hasOneRunningThread(waits.pid()));
    return waits;
  }
}
