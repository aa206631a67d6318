package dev.jfathom.process.find;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.KernelPaths;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.runtime.Launcher;
import dev.jfathom.core.runtime.Program;
import dev.jfathom.core.runtime.RuntimeInstance;
import dev.jfathom.core.runtime.RuntimeProvider;
import dev.jfathom.core.runtime.Runtimes;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.ProcessRoot;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.process.unwind.Unwinding;
import java.util.List;
import java.util.Optional;

/** Names what a process or a command runs, and finds its runtime, from /proc alone. */
public final class Programs {
  private Programs() {}

  /** The main class, jar or executable. */
  public static String nameOf(int pid) {
    return programOf(new ProcessFiles(pid)).name();
  }

  public static String nameOf(List<String> command) {
    return programOf(ProcessFiles.self(), command, command.getFirst()).name();
  }

  /** Whether a runtime's library is loaded. False if we may not read the mappings. */
  public static boolean hasRuntime(ProcessFiles process) {
    return runtimeLibraryOf(process).isPresent();
  }

  static Program programOf(ProcessFiles process) {
    return programOf(process, process.commandLine(), executableOf(process));
  }

  static boolean runsLauncher(ProcessFiles process) {
    return launcherAt(executableOf(process)).isPresent();
  }

  /**
   * Tries the installation's files first, which is quicker and needs fewer rights, then the memory.
   */
  static Optional<String> runtimeVersionOf(ProcessFiles process) {
    return runtimeLibraryOf(process)
        .flatMap(library -> installedVersion(process, library).or(() -> versionInMemory(process)));
  }

  private static Program programOf(ProcessFiles process, List<String> command, String executable) {
    return launcherAt(executable)
        .flatMap(launcher -> launcher.programOf(command, new ProcessRoot(process)::text))
        .orElse(new Program(Program.Kind.EXECUTABLE, executable));
  }

  /** Another user's executable is hidden, but not the command line. */
  private static String executableOf(ProcessFiles process) {
    return process
        .executable()
        .or(() -> process.commandLine().stream().findFirst())
        .orElse("process");
  }

  private static Optional<Launcher> launcherAt(String path) {
    return Runtimes.all().stream()
        .flatMap(provider -> provider.launcher().stream())
        .filter(launcher -> launcher.hasName(KernelPaths.fileName(path)))
        .findFirst();
  }

  private static Optional<Mapping> runtimeLibraryOf(ProcessFiles process) {
    return process.mappingOf(fileName ->
        Runtimes.withLibrary(fileName) != null || Runtimes.withCodeIn(fileName) != null);
  }

  private static Optional<String> installedVersion(ProcessFiles process, Mapping library) {
    return Optional.ofNullable(Runtimes.withLibrary(library.fileName()))
        .flatMap(RuntimeProvider::launcher)
        .flatMap(
            launcher -> launcher.installedVersion(library.path(), new ProcessRoot(process)::text));
  }

  private static Optional<String> versionInMemory(ProcessFiles process) {
    try {
      Unwinding unwinding =
          Unwinding.of(process, new ProcessMemory(process.pid()), new FrameTable(), false);
      unwinding.detect();
      return unwinding.runtime().map(RuntimeInstance::version);
    } catch (SetupException unreadable) {
      return Optional.empty();
    }
  }
}
