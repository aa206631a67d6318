package dev.jfathom.elf;

import dev.jfathom.core.memory.FileTree;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.elf.file.LocalFiles;
import dev.jfathom.elf.loaded.ImageSource;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** A process as {@code /proc} shows it, with files looked for wherever a test says. */
final class LiveProcess implements ImageSource, Memory, AutoCloseable {
  static final Function<Mapping, List<Path>> BY_PATH = mapping -> List.of(Path.of(mapping.path()));

  private final Path maps;
  private final RandomAccessFile memory;
  private final Function<Mapping, List<Path>> candidates;

  LiveProcess(long pid, Function<Mapping, List<Path>> candidates) throws IOException {
    this.candidates = candidates;
    maps = Path.of("/proc/" + pid + "/maps");
    memory = new RandomAccessFile("/proc/" + pid + "/mem", "r");
  }

  @Override
  public List<Mapping> mappings() {
    try {
      return Files.readAllLines(maps).stream().map(LiveProcess::parse).toList();
    } catch (IOException exited) {
      return List.of();
    }
  }

  @Override
  public List<StoredFile> candidates(Mapping mapping) {
    return mapAll(candidates.apply(mapping));
  }

  static List<StoredFile> mapAll(List<Path> paths) {
    FileTree all = new LocalFiles(Path.of("/"));
    return paths.stream().flatMap(path -> all.map(path.toString()).stream()).toList();
  }

  @Override
  public List<FileTree> debugRoots() {
    return List.of();
  }

  @Override
  public int read(long address, byte[] into, int offset, int length) {
    try {
      memory.seek(address);
      return Math.max(0, memory.read(into, offset, length));
    } catch (IOException unreadable) {
      return 0;
    }
  }

  @Override
  public void close() throws IOException {
    memory.close();
  }

  private static Mapping parse(String line) {
    String[] fields = line.split(" +", 6);
    String[] range = fields[0].split("-", 2);
    return new Mapping(
        Long.parseUnsignedLong(range[0], 16),
        Long.parseUnsignedLong(range[1], 16),
        fields[1].contains("x"),
        Long.parseUnsignedLong(fields[2], 16),
        Long.parseUnsignedLong(fields[4]),
        fields.length > 5 ? fields[5] : "");
  }
}
