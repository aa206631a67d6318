package dev.jfathom.elf;

import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.MalformedElfException;
import dev.jfathom.elf.file.Segment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the ELF file behind a mapping of code: on disk if it can, and otherwise in memory. */
record ImageFinder(int wordSize, Memory memory, ImageSource source) {
  /** Each segment of a small file can be mapped from its first page, header and all. */
  private static final int MAX_HEADER_MAPPINGS = 4;

  /** {@code siblings} are all the mappings of the same file, in order of address. */
  @Nullable Image find(Mapping code, List<Mapping> siblings) {
    return source.image(code, () -> search(code, siblings));
  }

  private @Nullable Image search(Mapping code, List<Mapping> siblings) {
    if (code.inode() != 0) {
      for (Path path : source.candidates(code)) {
        Image image = fromFile(path, code);
        if (image != null) {
          return image;
        }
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

  private @Nullable Image fromFile(Path path, Mapping code) {
    try {
      ElfFile elf = ElfFile.map(path);
      ElfImage image = new ElfImage(elf, bias(elf, code), source.debugRoots());
      Fingerprint.Verdict verdict = image.fingerprint().compareWith(memory);
      // The last samples of a process are walked after its memory has gone.
      boolean fits =
          verdict == Fingerprint.Verdict.UNREADABLE
              ? Files.getAttribute(path, "unix:ino").equals(code.inode())
              : verdict == Fingerprint.Verdict.SAME;
      return fits ? image : null;
    } catch (IOException | MalformedElfException e) {
      return null;
    }
  }

  private @Nullable Image fromMemory(Mapping header, Mapping code) {
    try {
      ElfFile elf = ElfFile.loadedAt(memory, header.start());
      long bias = bias(elf, code);
      return bias + elf.headerAddress() == header.start()
          ? new ElfImage(elf, bias, source.debugRoots())
          : null;
    } catch (MalformedElfException e) {
      return null;
    }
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
