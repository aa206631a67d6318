package dev.jfathom.elf.loaded;

import dev.jfathom.core.memory.FileTree;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.StoredFile;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells what a process has mapped, and where those files may be found. */
public interface ImageSource {
  /** The mappings at this moment in order of address; empty if the process is gone. */
  List<Mapping> mappings();

  /** Files that may be the mapped one, best first. Each is checked before it is used. */
  List<StoredFile> candidates(Mapping mapping);

  /** Where debug files are looked for, by the paths at which they are usually installed. */
  List<FileTree> debugRoots();

  /** The debug file at a path, from the first root that has it. */
  default Optional<StoredFile> debugFile(String path) {
    return debugRoots().stream().flatMap(root -> root.map(path).stream()).findFirst();
  }

  /** The image behind a mapping of code. The search tries the candidates, and then memory. */
  default @Nullable Image image(Mapping code, Supplier<@Nullable Image> search) {
    return search.get();
  }
}
