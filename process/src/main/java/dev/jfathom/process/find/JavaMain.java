package dev.jfathom.process.find;

import dev.jfathom.core.memory.KernelPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What the java launcher was told to run.
 *
 * @param text as on the command line: a class, a module with or without its class, or a path
 */
record JavaMain(Kind kind, String text) {
  enum Kind {
    CLASS,
    FILE
  }

  private static final Set<String> OPTIONS_WITH_VALUE =
      Set.of(
          "-cp",
          "-classpath",
          "--class-path",
          "-p",
          "--module-path",
          "--upgrade-module-path",
          "--add-modules",
          "--limit-modules",
          "--add-exports",
          "--add-opens",
          "--add-reads",
          "--patch-module",
          "--enable-native-access",
          "--describe-module",
          "-d",
          "--source");

  private static final int MAX_ARGUMENT_FILES = 16;
  private static final String MODULE_OPTION = "--module=";
  private static final List<String> EXTENSIONS = List.of(".jar", ".war", ".java");

  /**
   * Finds the first argument that is no option.
   *
   * @param files gives the text of an argument file; one that it lacks is taken to hold options
   */
  static Optional<JavaMain> parse(List<String> words, Function<String, Optional<String>> files) {
    return firstOperand(expand(words, files));
  }

  private static Optional<JavaMain> firstOperand(List<String> commandLine) {
    boolean isFile = false;
    for (int i = 1; i < commandLine.size(); i++) {
      String argument = commandLine.get(i);
      isFile |= argument.equals("-jar") || argument.startsWith("--source");
      if (argument.startsWith(MODULE_OPTION)) {
        return Optional.of(new JavaMain(Kind.CLASS, argument.substring(MODULE_OPTION.length())));
      } else if (OPTIONS_WITH_VALUE.contains(argument)) {
        i++;
      } else if (!argument.startsWith("-") && !argument.startsWith("@")) {
        Kind kind = isFile || argument.endsWith(".java") ? Kind.FILE : Kind.CLASS;
        boolean isModule = Set.of("-m", "--module").contains(commandLine.get(i - 1));
        // The launcher takes slashes in a class name for dots.
        String text = kind == Kind.FILE || isModule ? argument : argument.replace('/', '.');
        return Optional.of(new JavaMain(kind, text));
      }
    }
    return Optional.empty();
  }

  private static List<String> expand(List<String> words, Function<String, Optional<String>> files) {
    List<String> expanded = new ArrayList<>();
    int filesLeft = MAX_ARGUMENT_FILES;
    for (String word : words) {
      // What follows the main class is the program's, and may name any file.
      if (word.startsWith("@") && filesLeft-- > 0 && firstOperand(expanded).isEmpty()) {
        files.apply(word.substring(1)).map(ArgumentFile::words).ifPresent(expanded::addAll);
      } else {
        expanded.add(word);
      }
    }
    return expanded;
  }

  /** The class without its module, or the file without its folder. */
  String name() {
    return KernelPaths.fileName(text);
  }

  /** Whether this is the text, the name, the class's simple name or the file's bare name. */
  boolean isCalled(String wanted) {
    String name = name();
    if (wanted.equals(text) || wanted.equals(name)) {
      return true;
    }
    return switch (kind) {
      case CLASS -> name.endsWith("." + wanted) || text.startsWith(wanted + "/");
      case FILE -> EXTENSIONS.stream().anyMatch(extension -> name.equals(wanted + extension));
    };
  }
}
