package dev.jfathom.elf.symbols;

import dev.jfathom.elf.file.BuildId;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.MalformedElfException;
import dev.jfathom.elf.file.Section;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** Finds the ELF files that hold what was stripped from another. */
final class DebugFiles {
  private static final String BUILD_ID_DIRECTORY = "usr/lib/debug/.build-id";
  private static final int DIRECTORY_DIGITS = 2;

  /** The most bytes that {@code .gnu_debugdata} may take, packed or unpacked. */
  private static final int MAX_EMBEDDED_SIZE = 16 << 20;

  /** Admits xz's default dictionary of 8 MiB, and the next larger one. */
  private static final int MAX_DECODER_KIB = 17 << 10;

  private DebugFiles() {}

  /** The installed debug file that has the same build id. */
  static @Nullable ElfFile installed(ElfFile elf, List<Path> roots) {
    BuildId id = BuildId.of(elf);
    if (id == null) {
      return null;
    }
    String hex = id.hex();
    Path path =
        Path.of(
            BUILD_ID_DIRECTORY,
            hex.substring(0, DIRECTORY_DIGITS),
            hex.substring(DIRECTORY_DIGITS).concat(".debug"));
    for (Path root : roots) {
      try {
        ElfFile debug = ElfFile.map(root.resolve(path));
        BuildId debugId = BuildId.of(debug);
        if (debugId != null && debugId.hex().equals(hex)) {
          return debug;
        }
      } catch (IOException | MalformedElfException e) {
        // Most files have none; another root may.
      }
    }
    return null;
  }

  /** The MiniDebugInfo, which has the functions that {@code .dynsym} lacks. */
  static @Nullable ElfFile embedded(ElfFile elf) {
    Section section = elf.section(".gnu_debugdata");
    if (section == null || section.size() > MAX_EMBEDDED_SIZE) {
      return null;
    }
    InputStream packed = new ByteArrayInputStream(elf.bytes(section).toArray());
    try (InputStream in = new XZInputStream(packed, MAX_DECODER_KIB)) {
      return ElfFile.of(in.readNBytes(MAX_EMBEDDED_SIZE));
    } catch (IOException e) {
      return null;
    }
  }
}
