package dev.jfathom.it.accuracy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An adapter that the VM loads from its AOT cache is named by its signature, such as "J". */
class AotCacheTest {
  @Tag("slow")
  @Test
  void adaptersFromTheCacheAreUnwoundLikeGeneratedOnes(@TempDir Path folder) {
    Jdk jdk = Jdk.of(25);
    Path jar = folder.resolve("workloads.jar");
    Path cache = folder.resolve("workloads.aot");
    List<?> java =
        List.of(
            jdk.java(),
            "--enable-native-access=ALL-UNNAMED",
            "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=exclude,TopFrames::interpreted*",
            "-cp",
            jar);
    List<?> program = List.of("TopFrames", Workload.buildLibrary("mixed", folder));
    Command.of(jdk.home().resolve("bin/jar"), "cf", jar, "-C", Project.WORKLOADS, ".")
        .run()
        .succeeded();
    Command.of(java, "-XX:AOTCacheOutput=" + cache, program).run("adapter\n").succeeded();

    try (Running target =
        Workload.start(Command.of(java, "-XX:AOTMode=on", "-XX:AOTCache=" + cache, program))) {
      target.type("adapter\n");
      target.awaitStdout("in adapter\n");
      try (Running jfathom = Profiled.begin(target, "-i", "500us")) {
        target.awaitWork(target.pid(), Duration.ofSeconds(1));
        jfathom.signal("TERM");
        Collapsed crossing = Profiled.of(jfathom.finish()).samples().under("TopFrames.crossing");

        assertThat(crossing.under("I2C/C2I adapters").total()).as("%s", crossing).isPositive();
        assertThat(crossing.under("J").total()).isZero();
        Profiled.assertAtLeast(crossing, Profiled::isComplete, 0.999);
      }
    }
  }
}
