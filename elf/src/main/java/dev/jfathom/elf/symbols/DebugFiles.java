package dev.jfathom.elf.symbols;

import dev.jfathom.core.memory.FileTree;
import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.elf.file.BuildId;
import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.MalformedElfException;
import dev.jfathom.elf.file.Section;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/**
 * Finds the separate debug file of a stripped ELF file, in the places where gdb looks.
 *
 * @param folder where the stripped file is, with a slash at its end
 */
public record DebugFiles(List<FileTree> roots, String folder) {
  private static final String DEBUG_FOLDER = "/usr/lib/debug";
  private static final int DIRECTORY_DIGITS = 2;
  private static final int MAX_NAME_LENGTH = 255;

  /**
   * The largest file whose checksum is computed, since that takes a pass through the whole file.
   */
  private static final int MAX_SUMMED_SIZE = 1 << 30;

  private static final int SUMMED_AT_ONCE = 64 << 10;

  /** The most bytes that {@code .gnu_debugdata} may take, packed or unpacked. */
  private static final int MAX_EMBEDDED_SIZE = 16 << 20;

  /**
   * The memory limit of the xz decoder. It admits xz's default dictionary of 8 MiB, and the next
   * larger one.
   */
  private static final int MAX_DECODER_KIB = 17 << 10;

  /** Restricts a root to its debug folder, so that names from a target cannot reach other files. */
  public static FileTree installedIn(FileTree root) {
    return path ->
        path.startsWith(DEBUG_FOLDER + "/") && !path.contains("/../")
            ? root.map(path)
            : Optional.empty();
  }

  /** The debug file that has the same build id, or else the checksum in {@code .gnu_debuglink}. */
  @Nullable StoredFile of(ElfFile elf) {
    BuildId id = BuildId.of(elf);
    List<String> paths = new ArrayList<>();
    if (id != null) {
      String name = new StringBuilder(id.hex()).insert(DIRECTORY_DIGITS, '/') + ".debug";
      paths.add(DEBUG_FOLDER + "/.build-id/" + name);
    }
    Link link = Link.of(elf);
    if (link != null) {
      paths.add(folder + link.name());
      paths.add(folder + ".debug/" + link.name());
      paths.add(DEBUG_FOLDER + folder + link.name());
    }
    for (FileTree root : roots) {
      for (String path : paths) {
        StoredFile file = root.map(path).orElse(null);
        if (file != null && matches(file.bytes(), id, link)) {
          return file;
        }
      }
    }
    return null;
  }

  private static boolean matches(MemorySegment file, @Nullable BuildId id, @Nullable Link link) {
    try {
      ElfFile debug = ElfFile.of(file);
      BuildId debugId = BuildId.of(debug);
      boolean matches =
          id != null
              ? debugId != null && debugId.hex().equals(id.hex())
              : link != null && link.isTo(file);
      // The link may have the stripped file's own name.
      return matches && debug.section(".symtab") != null;
    } catch (MalformedElfException anotherKindOfFile) {
      return false;
    }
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

  /** {@code .gnu_debuglink}: a file's name, and in the last four bytes its CRC-32. */
  private record Link(String name, long checksum) {
    static @Nullable Link of(ElfFile elf) {
      Section section = elf.section(".gnu_debuglink");
      if (section == null) {
        return null;
      }
      ByteRange bytes = elf.bytes(section);
      String name = bytes.string(0, MAX_NAME_LENGTH);
      return name.contains("/") ? null : new Link(name, bytes.u32(bytes.size() - Integer.BYTES));
    }

    boolean isTo(MemorySegment file) {
      if (file.byteSize() > MAX_SUMMED_SIZE) {
        return false;
      }
      // Checksum copies, because the JVM crashes if CRC32 reads a mapped file that is being
      // truncated.
      ByteBuffer bytes = file.asByteBuffer();
      byte[] part = new byte[SUMMED_AT_ONCE];
      CRC32 sum = new CRC32();
      while (bytes.hasRemaining()) {
        int length = Math.min(part.length, bytes.remaining());
        bytes.get(part, 0, length);
        sum.update(part, 0, length);
      }
      return sum.getValue() == checksum;
    }
  }
}
