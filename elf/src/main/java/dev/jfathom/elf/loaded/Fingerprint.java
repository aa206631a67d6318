package dev.jfathom.elf.loaded;

import dev.jfathom.core.memory.Memory;
import dev.jfathom.elf.file.BuildId;
import dev.jfathom.elf.file.ElfFile;
import java.util.Arrays;

/** Bytes by which a file is recognised in memory: its build id, or else its headers. */
final class Fingerprint {
  enum Verdict {
    SAME,
    DIFFERENT,
    UNREADABLE
  }

  private static final int MAX_HEADERS_SIZE = 1024;

  private final String buildId;
  private final long address;
  private final byte[] expected;

  Fingerprint(ElfFile elf, long bias) {
    BuildId id = BuildId.of(elf);
    buildId = id == null ? "" : id.hex();
    address = bias + (id != null ? id.address() : elf.headerAddress());
    expected = (id != null ? id.bytes() : elf.headers(MAX_HEADERS_SIZE)).toArray();
  }

  /** In hexadecimal; empty if the file has none. */
  String buildId() {
    return buildId;
  }

  /**
   * Whether this is certainly the file in memory. That needs a build id, since two different builds
   * can have the same headers.
   */
  boolean proves(Memory memory) {
    return !buildId.isEmpty() && compareWith(memory) == Verdict.SAME;
  }

  Verdict compareWith(Memory memory) {
    byte[] actual = new byte[expected.length];
    if (memory.read(address, actual, 0, actual.length) != actual.length) {
      return Verdict.UNREADABLE;
    }
    return Arrays.equals(actual, expected) ? Verdict.SAME : Verdict.DIFFERENT;
  }
}
