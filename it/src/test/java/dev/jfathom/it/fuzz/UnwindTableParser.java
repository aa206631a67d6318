package dev.jfathom.it.fuzz;

import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.Section;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Unwind tables of every kind. The input takes the place of one in a valid library. */
final class UnwindTableParser implements Parser {
  private static final List<String> TABLES =
      List.of(".eh_frame", ".eh_frame_hdr", ".debug_frame", ".ARM.exidx", ".ARM.extab");

  private final Windows windows = new Windows();

  UnwindTableParser(Path folder) throws IOException {
    for (byte[] library : Libraries.all(folder)) {
      for (String name : TABLES) {
        Section table = ElfFile.of(library).section(name);
        if (table != null) {
          windows.add(library, (int) table.offset(), (int) table.size());
        }
      }
    }
  }

  @Override
  public List<byte[]> examples() {
    return windows.examples();
  }

  @Override
  public boolean read(byte[] input) {
    return new MappedLibrary(windows.fileFor(input), true).exercise();
  }
}
