package dev.jfathom.elf.loaded;

import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.MalformedElfException;
import dev.jfathom.elf.file.Segment;
import dev.jfathom.elf.symbols.Binaries;
import dev.jfathom.elf.symbols.Binary;
import dev.jfathom.elf.symbols.DebugFiles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the ELF file behind a mapping of code: on disk if it can, and otherwise in memory. */
record ImageFinder(int wordSize, Memory memory, ImageSource source, Binaries binaries) {
  /**
   * How many mappings of file offset 0 are tried as the ELF header. There can be several, since
   * every segment of a small file can start in its first page.
   */
  private static final int MAX_HEADER_MAPPINGS = 4;

  /** {@code siblings} are all the mappings of the same file, in order of address. */
  @Nullable Image find(Mapping code, List<Mapping> siblings) {
    return source.image(code, () -> search(code, siblings));
  }

  private @Nullable Image search(Mapping code, List<Mapping> siblings) {
    if (code.inode() != 0) {
      for (StoredFile file : source.candidates(code)) {
        Image image = fromFile(file, code);
        if (image != null) {
          return image;
        }
      }
      if (!isStillMapped(code)) {
        return null;
      }
    }
    int tries = 0;
    for (Mapping header : siblings.reversed()) {
      if (header.fileOffset() == 0 && header.start() <= code.start()) {
        Image image = fromMemory(header, code);
        if (image != null || ++tries == MAX_HEADER_MAPPINGS) {
          return image;
        }
      }
    }
    return null;
  }

  private @Nullable Image fromFile(StoredFile file, Mapping code) {
    try {
      Binary binary = binaries.of(file);
      ElfImage image = new ElfImage(binary, bias(binary.elf(), code), debugFiles(code), binaries);
      boolean fits =
          file.hasInodeOf(code) ? !contradicts(image, code) : image.fingerprint().proves(memory);
      return fits ? image : null;
    } catch (MalformedElfException | InternalError damagedOrTruncated) {
      return null;
    }
  }

  private @Nullable Image fromMemory(Mapping header, Mapping code) {
    try {
      ElfFile elf = ElfFile.loadedAt(memory, header.start());
      long bias = bias(elf, code);
      return bias + elf.headerAddress() == header.start()
          ? new ElfImage(new Binary(elf), bias, debugFiles(code), binaries)
          : null;
    } catch (MalformedElfException e) {
      return null;
    }
  }

  /**
   * Whether memory shows that this is the wrong file. Samples are walked late, when another library
   * may have replaced this one, so a mismatch counts only if it persists while the file is mapped.
   */
  private boolean contradicts(Image image, Mapping code) {
    return image.isReplacedIn(memory) && isStillMapped(code) && image.isReplacedIn(memory);
  }

  private boolean isStillMapped(Mapping code) {
    return MappingEvents.agrees(source.mappings(), code);
  }

  private DebugFiles debugFiles(Mapping code) {
    String folder = code.path().substring(0, code.path().lastIndexOf('/') + 1);
    return new DebugFiles(source.debugRoots(), folder);
  }

  private long bias(ElfFile elf, Mapping code) {
    long mappedEnd = code.fileOffset() + code.end() - code.start();
    for (Segment segment : elf.segments()) {
      if (elf.wordSize() == wordSize
          && segment.isCode()
          && segment.offset() < mappedEnd
          && segment.offset() + segment.fileSize() > code.fileOffset()) {
        return code.start() - code.fileOffset() + segment.offset() - segment.address();
      }
    }
    throw new MalformedElfException("the mapping holds none of the file's code");
  }
}
