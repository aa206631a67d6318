package dev.jfathom.process.testing;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.tukaani.xz.XZInputStream;

/** The bytes of a fixture file. */
public final class FixtureBytes {
  public static final String HEADER = "jfathom fixture 3\n";

  private FixtureBytes() {}

  /** What follows the header, decompressed. */
  public static byte[] unpack(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(HEADER.length());
      return new XZInputStream(in).readAllBytes();
    }
  }
}
