package dev.jfathom.elf.file;

import dev.jfathom.core.memory.FileTree;
import dev.jfathom.core.memory.StoredFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/** The files in a folder that the user has named, and that no target can change meanwhile. */
public record LocalFiles(Path root) implements FileTree {
  @Override
  public Optional<StoredFile> map(String path) {
    try {
      Path file = resolve(path);
      long inode = (Long) Files.getAttribute(file, "unix:ino");
      return Optional.of(new StoredFile(ElfFile.bytesOf(file, Arena.ofAuto()), inode));
    } catch (IOException | InvalidPathException missingOrForbidden) {
      return Optional.empty();
    }
  }

  /** Normalising first keeps a path with ".." inside the root. */
  public Path resolve(String path) {
    Path absolute = Path.of("/", path).normalize();
    return root.resolve(absolute.getRoot().relativize(absolute));
  }
}
