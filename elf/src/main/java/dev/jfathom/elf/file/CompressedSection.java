package dev.jfathom.elf.file;

import dev.jfathom.elf.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.DataFormatException;
import java.util.zip.InflaterInputStream;

/** Reads a section of debug information, which linkers compress with zlib or Zstandard. */
public final class CompressedSection {
  /**
   * The most bytes that are unpacked of a section. The {@code .debug_frame} of a libjvm.so takes
   * about 2 MB.
   */
  private static final int MAX_SIZE = 16 << 20;

  /** The words of {@code Elf_Chdr}: the format, the size of the content, and its alignment. */
  private static final long HEADER_WORDS = 3;

  private static final long ELFCOMPRESS_ZLIB = 1;
  private static final long ELFCOMPRESS_ZSTD = 2;

  private CompressedSection() {}

  /** The section's bytes as they are if it is not compressed, and else at most 16 MiB of them. */
  public static ByteRange contentOf(ElfFile elf, Section section) {
    ByteRange stored = elf.bytes(section);
    if (!section.isCompressed()) {
      return stored;
    }
    long header = HEADER_WORDS * elf.wordSize();
    byte[] packed = stored.slice(header, Math.min(stored.size() - header, MAX_SIZE)).toArray();
    long format = stored.u32(0);
    try {
      if (format == ELFCOMPRESS_ZLIB) {
        return ByteRange.of(inflate(packed), elf.wordSize());
      }
      long size = stored.word(elf.wordSize());
      if (format == ELFCOMPRESS_ZSTD && size >= 0 && size <= MAX_SIZE) {
        return ByteRange.of(Zstd.decompress(packed, (int) size), elf.wordSize());
      }
      throw new MalformedElfException("a section is too large, or compressed in an unknown way");
    } catch (IOException | DataFormatException e) {
      throw new MalformedElfException("a compressed section is damaged: " + e.getMessage());
    }
  }

  private static byte[] inflate(byte[] packed) throws IOException {
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(packed))) {
      return in.readNBytes(MAX_SIZE);
    }
  }
}
