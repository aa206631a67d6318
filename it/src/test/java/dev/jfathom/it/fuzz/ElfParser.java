package dev.jfathom.it.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** ELF headers, sections, symbols and their hash tables. The input is a library. */
final class ElfParser implements Parser {
  private final Path folder;

  ElfParser(Path folder) {
    this.folder = folder;
  }

  @Override
  public List<byte[]> examples() throws IOException {
    return Libraries.all(folder);
  }

  @Override
  public boolean read(byte[] input) {
    new MappedLibrary(input, false).exercise();
    return new MappedLibrary(input, true).exercise();
  }
}
