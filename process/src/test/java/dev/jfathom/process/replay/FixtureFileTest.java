package dev.jfathom.process.replay;

import static dev.jfathom.process.testing.FixtureBytes.HEADER;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.process.testing.Committed;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

/** A fixture file comes from a stranger: it replays, or is refused in one line. */
class FixtureFileTest {
  private final Fixture fixture = FixtureFile.read(Committed.fileOf(25)).getFirst();
  private final Random random = new Random(1);
  private Path file;

  @BeforeEach
  void writeFile(@TempDir Path folder) {
    file = folder.resolve("one.fixture");
    FixtureFile.write(file, List.of(fixture));
  }

  @Test
  void aFileThatIsCutOrHasAFlippedBitIsRefused() throws IOException {
    byte[] intact = Files.readAllBytes(file);
    for (int trial = 0; trial < 20; trial++) {
      byte[] flipped = intact.clone();
      flipped[random.nextInt(HEADER.length(), intact.length)] ^= 1;
      Files.write(file, flipped);
      assertRefused("is damaged");
      Files.write(file, Arrays.copyOf(intact, random.nextInt(HEADER.length(), intact.length)));
      assertRefused("is damaged");
    }
  }

  @Test
  void otherFilesAreRefusedAsWhatTheyAre() throws IOException {
    Files.writeString(file, "jfathom fixture 4\n");
    assertRefused("another version");
    Files.writeString(file, "");
    assertRefused("is not a fixture");
    Files.delete(file);
    assertRefused("not a readable file");
  }

  @Test
  void theLimitsAreEnforced() throws IOException {
    pack(new byte[(32 << 20) + 1]);
    assertRefused("more than 32 MiB");
    pack(new byte[] {0, 0, 0, 65});
    assertRefused("more than 64 fixtures");
  }

  @Test
  void aReadOfWhatWasNotRecordedIsReported() {
    StackSnapshot elsewhere = fixture.snapshot();
    elsewhere.registers().setPc(elsewhere.registers().pc() + (1 << 20));
    Replay replay = new Replay(fixture, true);

    replay.walk(elsewhere);

    assertThat(replay.unrecorded()).first().asString().startsWith("memory at 0x");
  }

  private void assertRefused(String cause) {
    assertThatThrownBy(() -> FixtureFile.read(file))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("null");
  }

  private void pack(byte[] content) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      out.write(HEADER.getBytes(US_ASCII));
      XZOutputStream packed = new XZOutputStream(out, new LZMA2Options(0));
      packed.write(content);
      packed.finish();
    }
  }
}
