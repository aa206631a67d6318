package dev.jfathom.process.unwind;

import dev.jfathom.core.memory.FileTree;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.elf.loaded.ImageSource;
import dev.jfathom.elf.symbols.DebugFiles;
import dev.jfathom.linux.proc.ConfinedFiles;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.ProcessRoot;
import java.util.List;

/** The files that a live process has mapped, as it sees them. */
public final class ProcessImages implements ImageSource {
  private final ProcessFiles files;
  private final ProcessRoot root;

  public ProcessImages(ProcessFiles files) {
    this.files = files;
    root = new ProcessRoot(files);
  }

  @Override
  public List<Mapping> mappings() {
    return files.mappings();
  }

  @Override
  public List<StoredFile> candidates(Mapping mapping) {
    return root.filesOf(mapping);
  }

  @Override
  public List<FileTree> debugRoots() {
    return List.of(root, DebugFiles.installedIn(new ConfinedFiles("/")));
  }
}
