package dev.jfathom.elf.zstd;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jfathom.elf.testing.Tools;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.zip.DataFormatException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the zstd program compresses comes back unchanged. */
@Tag("external")
class ZstdTest {
  private static final byte[] SKIPPABLE_FRAME = HexFormat.of().parseHex("532a4d1802000000abcd");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"--fast=5", "-3", "-15", "--no-check", "--no-content-size"})
  void everyKindOfContentComesBack(String option) throws Exception {
    for (byte[] content : contents()) {
      assertThat(Zstd.decompress(compress(content, option), content.length)).isEqualTo(content);
    }
  }

  @Test
  void framesAreJoined() throws Exception {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    packed.write(compress("one, one, one, one, ".getBytes(US_ASCII), "-3"));
    packed.write(SKIPPABLE_FRAME);
    packed.write(compress("two".getBytes(US_ASCII), "-3"));

    assertThat(Zstd.decompress(packed.toByteArray(), 23))
        .asString(US_ASCII)
        .isEqualTo("one, one, one, one, two");
  }

  @Test
  void aWrongSizeAndACutAreRefused() throws Exception {
    byte[] content = Tools.resource("frames.c").getBytes(US_ASCII);
    byte[] packed = compress(content, "-3");

    for (int size : new int[] {content.length - 1, content.length + 1}) {
      assertThatThrownBy(() -> Zstd.decompress(packed, size))
          .isInstanceOf(DataFormatException.class);
    }
    for (int length = 0; length < packed.length; length++) {
      byte[] cut = Arrays.copyOf(packed, length);
      assertThatThrownBy(() -> Zstd.decompress(cut, content.length))
          .isInstanceOf(DataFormatException.class);
    }
  }

  /** Between them they make the program use each type of block, of literals and of table. */
  private static List<byte[]> contents() throws Exception {
    Random random = new Random(0);
    byte[] noise = new byte[140_000];
    random.nextBytes(noise);
    byte[] fewSymbols = new byte[300_000];
    byte[] records = new byte[300_000];
    for (int i = 0; i < records.length; i++) {
      fewSymbols[i] = (byte) Integer.numberOfTrailingZeros(random.nextInt());
      records[i] = i % 40 == 0 ? noise[i / 40] : (byte) (i % 40);
    }
    byte[] text = Tools.resource("frames.c").getBytes(US_ASCII);
    List<byte[]> contents = new ArrayList<>(List.of(noise, fewSymbols, records, text));
    contents.addAll(List.of(new byte[0], new byte[400_000], Arrays.copyOf(text, 300)));
    try (InputStream library = Files.newInputStream(Tools.systemLibrary("libc.so.6"))) {
      contents.add(library.readNBytes(700_000));
    }
    return contents;
  }

  private byte[] compress(byte[] content, String option) throws Exception {
    Path file = Files.write(folder.resolve("content"), content);
    Tools.run("zstd", "--quiet", "--force", option, file.toString());
    return Files.readAllBytes(folder.resolve("content.zst"));
  }
}
