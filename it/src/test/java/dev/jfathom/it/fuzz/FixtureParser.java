package dev.jfathom.it.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jfathom.process.replay.Fixture;
import dev.jfathom.process.replay.FixtureFile;
import dev.jfathom.process.replay.Replay;
import dev.jfathom.process.testing.Committed;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** Fixture files, through to their replay. The input is a part of one, under a valid checksum. */
final class FixtureParser implements Parser {
  /** The first bytes of a fixture: its name, its registers and the top of its stack. */
  private static final int HEAD = 512;

  /** The last bytes of a fixture: its mappings, unwind rules and symbols. */
  private static final int TAIL = 4096;

  private final Path file;
  private final byte[] header;
  private final Windows windows = new Windows();

  FixtureParser(Path folder) throws IOException {
    file = folder.resolve("one.fixture");
    FixtureFile.write(file, FixtureFile.read(Committed.fileOf(25)).subList(0, 1));
    byte[] packed = Files.readAllBytes(file);
    header = Arrays.copyOf(packed, new String(packed, ISO_8859_1).indexOf('\n') + 1);
    byte[] content =
        new XZInputStream(new ByteArrayInputStream(packed, header.length, packed.length))
            .readAllBytes();
    windows.add(content, 0, HEAD);
    windows.add(content, content.length - TAIL, TAIL);
  }

  @Override
  public List<byte[]> examples() {
    return windows.examples();
  }

  @Override
  public boolean read(byte[] input) throws IOException {
    LZMA2Options stored = new LZMA2Options(0);
    stored.setMode(LZMA2Options.MODE_UNCOMPRESSED);
    try (OutputStream out = Files.newOutputStream(file)) {
      out.write(header);
      XZOutputStream packed = new XZOutputStream(out, stored);
      packed.write(windows.fileFor(input));
      packed.finish();
    }
    boolean hasJvm = false;
    for (Fixture fixture : FixtureFile.read(file)) {
      hasJvm |= new Replay(fixture, true).report().contains("HotSpot");
    }
    return hasJvm;
  }
}
