package dev.jfathom.elf;

import dev.jfathom.core.memory.FileTree;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.elf.loaded.ImageSource;
import java.nio.file.Path;
import java.util.List;

/** A process that has mapped one whole file as code. Tests change it as a loader would. */
final class FakeProcess implements ImageSource, Memory {
  static final long START = 0x4000_0000;

  byte[] memory;
  List<Mapping> mappings;
  List<Path> candidates;

  FakeProcess(Path file, byte[] memory) {
    this.memory = memory;
    mappings = List.of(new Mapping(START, START + memory.length, true, 0, 1, file.toString()));
    candidates = List.of(file);
  }

  @Override
  public List<Mapping> mappings() {
    return mappings;
  }

  @Override
  public List<StoredFile> candidates(Mapping mapping) {
    return LiveProcess.mapAll(candidates).stream()
        .map(file -> new StoredFile(file.bytes(), mapping.inode()))
        .toList();
  }

  @Override
  public List<FileTree> debugRoots() {
    return List.of();
  }

  @Override
  public int read(long address, byte[] into, int offset, int length) {
    if (address < START || address >= START + memory.length) {
      return 0;
    }
    int count = (int) Math.min(length, START + memory.length - address);
    System.arraycopy(memory, (int) (address - START), into, offset, count);
    return count;
  }
}
