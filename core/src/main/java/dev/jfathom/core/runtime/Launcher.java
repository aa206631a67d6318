package dev.jfathom.core.runtime;

import java.util.List;
import java.util.Optional;

/** The executable that starts a runtime's programs, such as {@code java}. */
public interface Launcher {
  /** Reads a small text file as the process sees it; empty if it cannot be read. */
  @FunctionalInterface
  interface Files {
    Optional<String> text(String path, int maxBytes);
  }

  boolean hasName(String fileName);

  /** What a command line tells the launcher to run. */
  Optional<Program> programOf(List<String> commandLine, Files files);

  /** The version of the installation that has the main library at this path. */
  Optional<String> installedVersion(String libraryPath, Files files);
}
