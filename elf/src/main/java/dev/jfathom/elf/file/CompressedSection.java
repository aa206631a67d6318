package dev.jfathom.elf.file;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.InflaterInputStream;

/** Reads a section of debug information, which distributions compress with zlib. */
public final class CompressedSection {
  /** The {@code .debug_frame} of a libjvm.so takes about 2 MB. */
  private static final int MAX_SIZE = 16 << 20;

  /** The words of {@code Elf_Chdr}. */
  private static final long HEADER_WORDS = 3;

  private CompressedSection() {}

  /** The section's bytes as they are if it is not compressed, and else at most 16 MiB of them. */
  public static ByteRange contentOf(ElfFile elf, Section section) {
    ByteRange stored = elf.bytes(section);
    if (!section.isCompressed()) {
      return stored;
    }
    long header = HEADER_WORDS * elf.wordSize();
    byte[] packed = stored.slice(header, Math.min(stored.size() - header, MAX_SIZE)).toArray();
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(packed))) {
      return ByteRange.of(in.readNBytes(MAX_SIZE), elf.wordSize());
    } catch (IOException e) {
      throw new MalformedElfException("a section is not compressed with zlib");
    }
  }
}
