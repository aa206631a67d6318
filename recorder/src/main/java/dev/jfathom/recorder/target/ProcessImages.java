package dev.jfathom.recorder.target;

import dev.jfathom.core.memory.Mapping;
import dev.jfathom.elf.ImageSource;
import dev.jfathom.linux.proc.ProcessFiles;
import java.nio.file.Path;
import java.util.List;

/** The files that a live process has mapped, as it sees them. */
public record ProcessImages(ProcessFiles files) implements ImageSource {
  @Override
  public List<Mapping> mappings() {
    return files.mappings();
  }

  @Override
  public List<Path> candidates(Mapping mapping) {
    return files.filesOf(mapping);
  }

  @Override
  public List<Path> debugRoots() {
    return List.of(files.root(), Path.of("/"));
  }
}
