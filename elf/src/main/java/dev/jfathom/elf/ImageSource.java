package dev.jfathom.elf;

import dev.jfathom.core.memory.Mapping;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells what a process has mapped, and where those files may be found. */
public interface ImageSource {
  /** The mappings at this moment in order of address; empty if the process is gone. */
  List<Mapping> mappings();

  /** Paths that may lead to the mapped file, best first. Each is checked before it is believed. */
  List<Path> candidates(Mapping mapping);

  /** File system roots, such as {@code /}, whose {@code usr/lib/debug} may hold debug files. */
  List<Path> debugRoots();

  /** The image behind a mapping of code. The search tries the candidates, and then memory. */
  default @Nullable Image image(Mapping code, Supplier<@Nullable Image> search) {
    return search.get();
  }
}
