package dev.jfathom.it.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jfathom ps} on one idle JVM of each release, none of which has hsperfdata. */
class PsTest {
  private static final Map<Jdk, Running> JVMS = new HashMap<>();

  @BeforeAll
  static void start() {
    for (Jdk jdk : Jdk.longTerm()) {
      JVMS.put(jdk, Workload.start(jdk, List.of("-XX:-UsePerfData"), "Mixed"));
    }
  }

  @AfterAll
  static void stop() {
    JVMS.values().forEach(Running::close);
  }

  @Test
  void listsEachJvmWithItsVersionButNotItself() {
    try (Running ps = Command.jfathom("ps").start()) {
      Result listing = ps.finish().succeeded();

      assertThat(rowOf("PID", listing)).containsExactly("USER", "VERSION", "MAIN");
      assertThat(rowOf(ps.pid(), listing)).isEmpty();
      JVMS.forEach((jdk, jvm) -> {
        String banner = Command.of(jdk.java(), "-fullversion").run().stderr();
        String version = banner.replaceFirst("(?s).*\"([0-9][0-9._]*).*", "$1");
        assertThat(rowOf(jvm.pid(), listing))
            .containsExactly(System.getProperty("user.name"), version, "Mixed");
      });
    }
  }

  @Test
  void listsJvmsThatItMayNotRead(@TempDir Path folder) {
    List<String> nobody = Machine.asUser(Machine.NOBODY);
    Command.of("cp", Project.JAR, folder).run().succeeded();
    Command.of("chmod", "-R", "a+rX", folder).run().succeeded();

    Result listing =
        Command.of(nobody, Jdk.current().java(), "-jar", "jfathom.jar", "ps").in(folder).run();

    assertThat(rowOf(JVMS.get(Jdk.current()).pid(), listing.succeeded()))
        .containsExactly("root", "?", "Mixed");
  }

  private static List<String> rowOf(Object pid, Result listing) {
    return listing
        .stdout()
        .lines()
        .filter(line -> line.startsWith(pid + " "))
        .flatMap(line -> List.of(line.split(" +", -1)).stream().skip(1))
        .toList();
  }
}
