package dev.jfathom.core.runtime;

import dev.jfathom.core.memory.KernelPaths;

/**
 * What a process runs.
 *
 * @param text as on the command line: a class, a module with or without its class, or a path
 */
public record Program(Kind kind, String text) {
  /** Tells which short forms of the text also name the program. */
  public enum Kind {
    CLASS,
    /** A file that a runtime loads, such as a jar. */
    FILE,
    EXECUTABLE
  }

  /** The class without its module, or the file without its folder. */
  public String name() {
    return KernelPaths.fileName(text);
  }

  /** Whether this is the text, the name, the class's simple name or the file's bare name. */
  public boolean isCalled(String wanted) {
    String name = name();
    if (wanted.equals(text) || wanted.equals(name)) {
      return true;
    }
    return switch (kind) {
      case CLASS -> name.endsWith("." + wanted) || text.startsWith(wanted + "/");
      case FILE -> name.startsWith(wanted) && name.lastIndexOf('.') == wanted.length();
      case EXECUTABLE -> false;
    };
  }
}
