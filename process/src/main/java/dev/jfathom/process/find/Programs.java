package dev.jfathom.process.find;

import dev.jfathom.core.memory.KernelPaths;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.ProcessRoot;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Names what a process or a command runs: its main class, jar or executable. */
public final class Programs {
  private static final String LAUNCHER = "java";

  private Programs() {}

  public static String nameOf(int pid) {
    return mainOf(new ProcessFiles(pid)).name();
  }

  public static String nameOf(List<String> command) {
    return mainOf(ProcessFiles.self(), command, isLauncher(command.getFirst()), command.getFirst())
        .name();
  }

  static JavaMain mainOf(ProcessFiles process) {
    List<String> command = process.commandLine();
    String executable =
        process.executable().orElse(command.isEmpty() ? "process" : command.getFirst());
    return mainOf(process, command, runsLauncher(process), executable);
  }

  private static JavaMain mainOf(
      ProcessFiles process, List<String> command, boolean isLauncher, String executable) {
    Function<String, Optional<String>> files =
        path -> new ProcessRoot(process).text(path, ArgumentFile.MAX_SIZE);
    Optional<JavaMain> main = isLauncher ? JavaMain.parse(command, files) : Optional.empty();
    return main.orElse(new JavaMain(JavaMain.Kind.FILE, executable));
  }

  /** Another user's executable is hidden, but not the command line. */
  static boolean runsLauncher(ProcessFiles process) {
    return process
        .executable()
        .or(() -> process.commandLine().stream().findFirst())
        .filter(Programs::isLauncher)
        .isPresent();
  }

  private static boolean isLauncher(String path) {
    return KernelPaths.fileName(path).equals(LAUNCHER);
  }
}
