package dev.jfathom.it.life;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** JVMs that are not simply started by {@code java}. */
class BeginningsTest {
  @ParameterizedTest
  @ValueSource(strings = {"perf", "stop"})
  void aScriptThatExecsJavaLaterIsFollowed(String engine) {
    List<String> java = Jdk.current().command(List.of(), "Lives$Worker");
    try (Running script =
        Command.of("sh", "-c", "echo waiting; read go; exec \"$@\"", "sh", java).start()) {
      script.awaitStdout("waiting");
      try (Running jfathom = Recordings.attach(engine, script.pid(), Recordings.LIVE, "-t")) {
        script.type("\n");
        awaitLine(
            jfathom, "\\[worker tid=\\d+];java/lang/Thread.run;.*Lives\\$Worker.work;Lives.burn.*");
        script.finish().succeeded();

        assertThat(Recordings.finish(jfathom).stderr())
            .startsWith("Recorded Lives$Worker (pid " + script.pid() + ", HotSpot");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"perf", "stop"})
  void theJvmsOfABuildAreToldApart(String engine) {
    List<String> build = Jdk.current().command(List.of(), "Lives$Build");
    try (Running jfathom =
        Command.jfathom(Recordings.options(engine), Recordings.LIVE, "--processes", "--", build)
            .start()) {
      awaitLine(jfathom, ".*Worker.work.*");
      awaitLine(jfathom, ".*Tester.test.*");
      String worker = "[Lives$Worker pid=" + jvmOf(jfathom, "Lives$Worker") + "]";
      String tester = "[Lives$Tester pid=" + jvmOf(jfathom, "Lives$Tester") + "]";
      Result result = jfathom.finish().succeeded();

      Collapsed stacks = Collapsed.parse(result.stdout().replace("ready\n", ""));
      assertThat(stacks.under("Lives$Worker.work").share(s -> s.root().equals(worker))).isOne();
      assertThat(stacks.under("Lives$Tester.test").share(s -> s.root().equals(tester))).isOne();
      assertThat(result.stderr()).contains("several JVMs");
    }
  }

  @ParameterizedTest
  @Tag("slow")
  @CsvSource({"embed, perf", "embed, stop", "headless, stop"})
  void anEmbeddedJvmIsRecorded(String mode, String engine) {
    try (Running host = startHost(mode)) {
      assertRecorded(host, engine);
    }
  }

  @Test
  @Tag("slow")
  void aJvmWhoseFirstThreadHasExitedIsListedDumpedAndRecorded() {
    try (Running host = startHost("headless")) {
      assertThat(Proc.threadStates(host.pid())).startsWith("Z");

      assertThat(Command.jfathom("ps").run().stdout())
          .containsPattern("(?m)^" + host.pid() + " .* " + Jdk.current().release() + ".*lives$");
      assertThat(Command.jfathom("dump", host.pid()).run().succeeded().stdout())
          .contains("\"worker\"", "Lives$Worker.main");
      assertRecorded(host, "perf");
    }
  }

  private static void assertRecorded(Running host, String engine) {
    try (Running jfathom = Recordings.attach(engine, host.pid(), Recordings.LIVE, "-t")) {
      awaitLine(
          jfathom, "\\[worker tid=\\d+];java/lang/Thread.run;.*Lives\\$Worker.work;Lives.burn.*");
      host.finish().succeeded();

      assertThat(Recordings.finish(jfathom).stderr())
          .startsWith("Recorded ")
          .contains("lives (pid", "HotSpot");
    }
  }

  private static Running startHost(String mode) {
    Path jvm = Jdk.current().home().resolve("lib/server/libjvm.so");
    return Workload.start(Command.of(Workload.program("lives"), mode, jvm, Project.WORKLOADS));
  }

  private static void awaitLine(Running jfathom, String regex) {
    jfathom.await(regex, () -> jfathom.stdout().lines().anyMatch(line -> line.matches(regex)));
  }

  private static long jvmOf(Running jfathom, String main) {
    return jfathom
        .handle()
        .descendants()
        .filter(process ->
            process
                .info()
                .commandLine()
                .orElse("")
                .matches("\\S*/java -cp \\S+ \\Q" + main + "\\E"))
        .findAny()
        .orElseThrow()
        .pid();
  }
}
