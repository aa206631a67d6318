package dev.jfathom.formats.jfr.read;

import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.jfr.Stored.slice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.profile.Selection;
import dev.jfathom.formats.ProfileReader;
import dev.jfathom.formats.TestProfile;
import dev.jfathom.formats.jfr.ChunkHeader;
import dev.jfathom.formats.jfr.Schema;
import dev.jfathom.formats.jfr.Stored;
import dev.jfathom.formats.text.FindingWords;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BadFileTest {
  private static final Profile FIRST = slice(0, "main", new TestProfile().add(1, java("a")));
  private static final Profile SECOND = slice(1, "main", new TestProfile().add(2, java("b")));
  private static final int VERSION_OFFSET = 4;
  private static final int SIZE_OFFSET = 8;

  private final List<String> warnings = new ArrayList<>();

  @TempDir Path folder;

  @Test
  void aFileCutShortGivesItsWholeChunksAndAWarning() throws IOException {
    int first = Stored.bytes(FIRST).length;
    byte[] both = Stored.bytes(FIRST, SECOND);
    for (int more : new int[] {1, ChunkHeader.BYTES, 1000, both.length - first - 1}) {
      warnings.clear();
      Profile profile = read(Arrays.copyOf(both, first + more));

      assertThat(Quality.of(profile).samples()).isEqualTo(1);
      assertThat(warnings).singleElement().asString().contains("cut short", more + " bytes");
      assertThat(FindingWords.notes(profile.info())).isEqualTo(warnings);
    }
    assertRefused(Arrays.copyOf(both, first - 1), "cut short in its first chunk");
  }

  @Test
  void aDamagedChunkIsLeftOut() throws IOException {
    byte[] both = Stored.bytes(FIRST, SECOND);
    Arrays.fill(both, ChunkHeader.BYTES, 2 * ChunkHeader.BYTES, (byte) 0);

    assertThat(Quality.of(read(both)).samples()).isEqualTo(2);
    assertThat(warnings).singleElement().asString().contains("Damaged", "1 of 2");
    assertRefused(Arrays.copyOf(both, Stored.bytes(FIRST).length), "it is damaged");
  }

  @Test
  void noDamageToASampleGoesUntold() throws IOException {
    byte[] file = Stored.bytes(FIRST);
    long events = ChunkHeader.read(ByteBuffer.wrap(file).position(SIZE_OFFSET)).metadataOffset();
    byte[] second = Stored.bytes(SECOND);
    for (int at = ChunkHeader.BYTES; at < events; at++) {
      byte[] damaged =
          ByteBuffer.allocate(file.length + second.length).put(file).put(second).array();
      damaged[at] ^= 0x40;
      warnings.clear();
      try {
        read(damaged);
        assertThat(warnings).as("byte %d", at).anyMatch(text -> text.matches("(?i).*damaged.*"));
      } catch (SetupException refused) {
        assertThat(refused).hasMessageContaining("of jfathom's format");
      }
    }
  }

  @Test
  void aSampleOfNoTypeIsCounted() throws IOException {
    byte[] file = Stored.bytes(FIRST);
    Decoder in = new Decoder(file, ChunkHeader.BYTES);
    for (long next = ChunkHeader.BYTES; ; in.moveTo(next)) {
      next += in.number();
      if (in.number() == Schema.EXECUTION_SAMPLE.id()) {
        break;
      }
    }
    file[in.position() - 1] = Byte.MAX_VALUE;

    assertThat(Quality.of(read(file)).samples()).isZero();
    assertThat(warnings).contains("Damaged samples or other events were left out: 1 in all.");
  }

  @Test
  void gzippedFilesAreReadAsFarAsTheyGo() throws IOException {
    byte[] first = gzip(Stored.bytes(FIRST));
    byte[] second = gzip(Stored.bytes(SECOND));
    byte[] both = ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();

    assertThat(Quality.of(read(both)).samples()).isEqualTo(3);
    assertThat(warnings).isEmpty();
    assertThat(Quality.of(read(Arrays.copyOf(both, both.length - 100))).samples()).isEqualTo(1);
    assertThat(warnings).anyMatch(text -> text.contains("compressed file is cut short"));

    byte[] text = gzip("a;b 7\n".getBytes(StandardCharsets.UTF_8));
    assertThat(Quality.of(read(text)).samples()).isEqualTo(7);
    assertRefused(Arrays.copyOf(text, text.length - 1), "cut short or damaged");
    assertRefused(new byte[] {'P', 'K', 3, 4}, "compressed with zip");
  }

  @Test
  void aLaterVersionIsRefused() throws IOException {
    byte[] file = Stored.bytes(FIRST);
    // The first event is the recording's: a size, a type, a time, and then the version.
    Decoder in = new Decoder(file, ChunkHeader.BYTES);
    in.number();
    in.number();
    in.number();
    file[in.position()] = Schema.FORMAT_VERSION + 1;
    assertRefused(file, "version 3 of jfathom's format");

    ByteBuffer.wrap(file).putShort(VERSION_OFFSET, (short) 0);
    assertRefused(file, "version 0.0 of the JFR format");
  }

  @Test
  void aChunkBeyondTheLimitIsRefusedUnread() throws IOException {
    long size = 3L << 30;
    byte[] start = Stored.bytes(FIRST);
    ByteBuffer.wrap(start).putLong(SIZE_OFFSET, size);
    Path file = Stored.file(folder, start);
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(size);
    }
    assertThatThrownBy(() -> ProfileReader.read(file)).hasMessageContaining("limit of 1 GiB");
  }

  @Test
  void aLongNameMayBeSharedByAnyNumberOfMethods() throws IOException {
    TestProfile profile = new TestProfile();
    String name = "m".repeat(1 << 14);
    for (int i = 0; i < 500; i++) {
      profile.add(
          1,
          Frame.of(FrameRuntime.JAVA, FrameKind.COMPILED, new Routine("C" + i, name, "()V", "")));
    }

    assertThat(Quality.of(read(Stored.bytes(profile.build()))).samples()).isEqualTo(500);
  }

  @Test
  void aLargeConstantIsNotDecodedOverAndOver() throws IOException {
    Frame[] deep = Collections.nCopies(10_000, java("a")).toArray(Frame[]::new);
    byte[] file = Stored.bytes(new TestProfile().add(1, deep).build());
    Chunk chunk = new Chunk(ChunkHeader.read(ByteBuffer.wrap(file).position(SIZE_OFFSET)), file);
    Type traces = chunk.type(Schema.STACK_TRACE.typeName);
    long key = traces.constants.keys().toArray()[0];

    assertThatThrownBy(() -> IntStream.range(0, 1000).forEach(_ -> chunk.constant(traces, key)))
        .isInstanceOf(DamagedChunkException.class)
        .hasMessageContaining("implausibly often");
  }

  private static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(content);
    }
    return packed.toByteArray();
  }

  private Profile read(byte[] content) throws IOException {
    return ProfileReader.read(Stored.file(folder, content), Selection.ALL, warnings::add);
  }

  private void assertRefused(byte[] content, String cause) {
    assertThatThrownBy(() -> read(content))
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll("profile.jfr", cause);
  }
}
