package dev.jfathom.hotspot.launcher;

import dev.jfathom.core.runtime.Launcher;
import dev.jfathom.core.runtime.Program;
import dev.jfathom.core.runtime.Program.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The launcher {@code java}. */
public final class JavaLauncher implements Launcher {
  /**
   * Matches the library's path in a JDK, as in {@code lib/server/libjvm.so} or Java 8's {@code
   * jre/lib/amd64/server/libjvm.so}.
   */
  private static final Pattern LIBRARY_IN_HOME =
      Pattern.compile("(.*?)(/jre)?/lib(/amd64|/aarch64|/i386|/arm)?/[^/]+/libjvm\\.so");

  private static final Pattern RELEASE_LINE =
      Pattern.compile("^JAVA_VERSION=\"([\\w.+-]{1,32})\"", Pattern.MULTILINE);
  private static final int MAX_RELEASE_FILE_SIZE = 16 << 10;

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

  @Override
  public boolean hasName(String fileName) {
    return fileName.equals("java");
  }

  /** Finds the first argument that is not an option. An unreadable argument file is skipped. */
  @Override
  public Optional<Program> programOf(List<String> commandLine, Files files) {
    return firstOperand(expand(commandLine, files));
  }

  /** After an upgrade the library's path is marked as deleted, and so does not match. */
  @Override
  public Optional<String> installedVersion(String libraryPath, Files files) {
    Matcher home = LIBRARY_IN_HOME.matcher(libraryPath);
    if (!home.matches()) {
      return Optional.empty();
    }
    return files
        .text(home.group(1) + "/release", MAX_RELEASE_FILE_SIZE)
        .map(RELEASE_LINE::matcher)
        .filter(Matcher::find)
        .map(line -> line.group(1));
  }

  private static Optional<Program> firstOperand(List<String> commandLine) {
    boolean isFile = false;
    for (int i = 1; i < commandLine.size(); i++) {
      String argument = commandLine.get(i);
      isFile |= argument.equals("-jar") || argument.startsWith("--source");
      if (argument.startsWith(MODULE_OPTION)) {
        return Optional.of(new Program(Kind.CLASS, argument.substring(MODULE_OPTION.length())));
      } else if (OPTIONS_WITH_VALUE.contains(argument)) {
        i++;
      } else if (!argument.startsWith("-") && !argument.startsWith("@")) {
        Kind kind = isFile || argument.endsWith(".java") ? Kind.FILE : Kind.CLASS;
        boolean isModule = Set.of("-m", "--module").contains(commandLine.get(i - 1));
        // The launcher treats slashes in a class name as dots.
        String text = kind == Kind.FILE || isModule ? argument : argument.replace('/', '.');
        return Optional.of(new Program(kind, text));
      }
    }
    return Optional.empty();
  }

  private static List<String> expand(List<String> words, Files files) {
    List<String> expanded = new ArrayList<>();
    int filesLeft = MAX_ARGUMENT_FILES;
    for (String word : words) {
      // Arguments after the main class belong to the program, so they are not expanded.
      if (word.startsWith("@") && filesLeft-- > 0 && firstOperand(expanded).isEmpty()) {
        files
            .text(word.substring(1), ArgumentFile.MAX_SIZE)
            .map(ArgumentFile::words)
            .ifPresent(expanded::addAll);
      } else {
        expanded.add(word);
      }
    }
    return expanded;
  }
}
