package dev.jfathom.coreclr;

import dev.jfathom.core.runtime.Launcher;
import dev.jfathom.core.runtime.Program;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The launcher {@code dotnet}. */
final class DotnetLauncher implements Launcher {
  private static final Pattern LIBRARY_IN_FRAMEWORK =
      Pattern.compile(".*/Microsoft\\.NETCore\\.App/(\\d[\\w.-]{0,63})/libcoreclr\\.so");

  @Override
  public boolean hasName(String fileName) {
    return fileName.equals("dotnet");
  }

  /**
   * Each option of the launcher has a value. A command of the SDK, such as build, is no program.
   */
  @Override
  public Optional<Program> programOf(List<String> commandLine, Files files) {
    int at = commandLine.size() > 1 && commandLine.get(1).equals("exec") ? 2 : 1;
    while (at < commandLine.size() && commandLine.get(at).startsWith("--")) {
      at += 2;
    }
    return commandLine.stream()
        .skip(at)
        .findFirst()
        .filter(word -> word.endsWith(".dll") || word.endsWith(".exe"))
        .map(path -> new Program(Program.Kind.FILE, path));
  }

  @Override
  public Optional<String> installedVersion(String libraryPath, Files files) {
    Matcher framework = LIBRARY_IN_FRAMEWORK.matcher(libraryPath);
    return framework.matches() ? Optional.of(".NET " + framework.group(1)) : Optional.empty();
  }
}
