package dev.jfathom.it.confined;

import static dev.jfathom.it.confined.Stage.AS_WE_ARE;
import static dev.jfathom.it.confined.Stage.JDK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.SystemCalls;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.linux.proc.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Profiles a Tenant in other pid and mount namespaces. Symbol names from libjvm.so show that its
 * file was found.
 */
class ContainersTest {
  private static final int OWNER = 61003;
  private static final String[] NEW_PIDS = {"--pid", "--fork", "--mount-proc"};

  /** Makes a root folder that has the system's files, the stage, and the JDK at /opt/java. */
  private static final String FURNISH =
      """
      mkdir -p jail; mount -t tmpfs -o mode=755 jail jail
      for each in /bin /dev /etc /lib /lib64 /proc /usr; do
        if [ -e $each ]; then mkdir jail$each; mount --rbind $each/ jail$each; fi
      done
      mkdir -p "jail$0" jail/opt/java; cp Tenant.class "jail$0"
      mount --bind "%s" jail/opt/java
      """
          .formatted(JDK);

  private static Stage stage;
  private static List<String> asOwner;

  @BeforeAll
  static void setTheStage(@TempDir Path folder) throws IOException {
    asOwner = Machine.asUser(OWNER);
    Machine.require(Host.ptraceScope() == 0, "kernel.yama.ptrace_scope 0");
    stage = new Stage(folder);
  }

  @Test
  void fromTheHostWhereItsPathsMeanOtherFiles() throws IOException {
    Path jdk = stage.folder.resolve("jdk");
    Files.createDirectories(jdk.resolve("lib/server"));
    Files.copy(JDK.resolve("lib/libjava.so"), jdk.resolve("lib/server/libjvm.so"));
    Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"1.0\"\n");
    Files.writeString(stage.folder.resolve("arguments"), "Decoy");
    Files.writeString(stage.folder.resolve("real"), "-cp .\n# The program:\nTenant");
    List<?> rootless = Stage.unshare(asOwner, "--map-root-user", "--pid", "--fork", "--mount-proc");
    List<?> mounts = stage.after("mount --bind '" + JDK + "' jdk; mount --bind real arguments");

    try (Running container = stage.start(rootless, mounts, Stage.java(jdk), "@arguments")) {
      int pid = Stage.pidOf(container);
      assertIsRead(AS_WE_ARE, pid);
      assertIsRead(asOwner, pid);
      assertThat(stage.jfathom(AS_WE_ARE, "ps").run().stdout())
          .containsPattern(
              "(?m)^ *" + pid + " +\\S+ +" + Runtime.version().feature() + "\\S* +Tenant$");
    }
  }

  @Test
  void inAChrootWhereItsPathsMeanNothingToUs() {
    List<?> jailed =
        List.of(
            Stage.unshare(AS_WE_ARE, "--mount"), stage.after(FURNISH), "chroot", "jail", asOwner);

    try (Running target = stage.start(jailed, stage.tenant(Path.of("/opt/java")))) {
      assertIsRead(asOwner, target.pid());
    }
  }

  /** The sidecar is root with the capabilities of docs/tasks.md, and is denied perf. */
  @Test
  void fromASidecarThatSharesOnlyThePids() {
    List<?> ownRoot =
        stage.after(FURNISH + "cd jail; mkdir old; pivot_root . old; cd /; umount -l old");
    List<?> container = List.of(Stage.unshare(AS_WE_ARE, NEW_PIDS), ownRoot, asOwner);

    try (Running target = stage.start(container, stage.tenant(Path.of("/opt/java")))) {
      List<?> sidecar =
          List.of(
              List.of("nsenter", "--pid", "--target", Stage.pidOf(target)),
              List.of("unshare", "--mount-proc"),
              Workload.denying(SystemCalls.PERF_EVENT_OPEN),
              List.of("setpriv", "--bounding-set=-all,+sys_ptrace,+dac_override"));
      assertIsRead(sidecar, 1);
    }
  }

  private static void assertIsRead(List<?> wrapper, int pid) {
    Seen seen = Seen.recordTenant(stage, wrapper, pid, Seen.HIDDEN_IN_PROFILE);

    assertThat(seen.summary()).startsWith("Recorded Tenant ");
    assertThat(Seen.dumpTenant(stage, wrapper, pid)).contains(Seen.HIDDEN_IN_DUMP);
  }
}
