package dev.jfathom.it.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.process.testing.FixtureBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The way from a live process to a file, and from the file to a stack. */
class FixtureCommandTest {
  @Test
  void aSampleReplaysAfterItsProcessHasGone(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("bug.fixture");
    Result recorded;
    try (Running target =
        Command.of(Jdk.current().command(List.of("-Xint"), "Inlined", 180))
            .with("SOME_TOKEN", "a-secret-value")
            .start()) {
      target.awaitStdout("ready\n");
      Result inVain =
          Command.jfathom("fixture", "record", "--top", "nowhere", "-d", "0.1", target.pid(), file)
              .run();
      assertThat(inVain.refusal(1)).contains("0 were wanted");
      recorded =
          Command.jfathom(
                  "fixture", "record", "--suspend", "--top", "Inlined.leaf", target.pid(), file)
              .run()
              .succeeded();
    }

    assertThat(recorded.stderr()).contains("may include secrets");
    assertThat(recorded.stdout())
        .containsSubsequence("Inlined.leaf", "Inlined.level3", "Inlined.main", "[complete]");
    assertThat(Command.jfathom("fixture", "replay", file).run().succeeded().stdout())
        .isEqualTo(recorded.stdout());
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(new String(FixtureBytes.unpack(file), ISO_8859_1))
        .doesNotContain(
            "a-secret-value", Project.WORKLOADS.toString(), Jdk.current().home().toString());
  }

  @Test
  void anotherFileIsNeitherReplacedNorReplayed(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("notes"), "keep me");

    assertThat(Command.jfathom("fixture", "record", "Inlined", file).run().refusal(1))
        .contains("name a new file");
    assertThat(Command.jfathom("fixture", "replay", file).run().refusal(1))
        .contains("is not a fixture");
    assertThat(file).hasContent("keep me");
  }
}
