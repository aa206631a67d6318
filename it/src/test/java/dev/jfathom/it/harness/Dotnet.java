package dev.jfathom.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A .NET SDK that scripts/get-dotnets has installed. It builds and runs the C# workloads. */
public record Dotnet(int release) {
  /** For {@code @MethodSource}: every supported release. */
  public static final String ALL = "dev.jfathom.it.harness.Dotnet#all";

  /** For {@code @MethodSource}, in slow tests: the newest, and with {@code -Djdks} all. */
  public static final String SOME = "dev.jfathom.it.harness.Dotnet#some";

  public static final Path SOURCES = Project.ROOT.resolve("it/src/main/dotnet");

  private static final Map<Integer, Path> BUILT = new HashMap<>();

  public static List<Dotnet> all() {
    return List.of(new Dotnet(8), new Dotnet(9), new Dotnet(10));
  }

  public static List<Dotnet> some() {
    return System.getProperty("jdks", "").isEmpty() ? List.of(all().getLast()) : all();
  }

  /** Skips the test if the release is not installed, or fails it in CI. */
  public Path home() {
    String cache =
        System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
    Path home = Path.of(cache, "jfathom/dotnets/" + release + "/lib/dotnet");
    Machine.require(Files.isDirectory(home), this + " (scripts/get-dotnets " + release + ")");
    return home;
  }

  /** The folder of libcoreclr.so. Its name is the full version. */
  public Path framework() {
    return only(home().resolve("shared/Microsoft.NETCore.App"));
  }

  public Path sdk() {
    return only(home().resolve("sdk"));
  }

  /** The command line that runs a workload. */
  public List<String> words(String workload, Object... arguments) {
    return Command.words(
        home().resolve("dotnet"),
        workloads().resolve("Workloads.dll"),
        workload,
        List.of(arguments));
  }

  /** A command that needs no ICU, and leaves no diagnostics socket behind. */
  public static Command command(Object... words) {
    return prepared(Command.of(words));
  }

  public static Command prepared(Command command) {
    return command
        .with("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", 1)
        .with("DOTNET_EnableDiagnostics_IPC", 0)
        .with("DOTNET_EnableDiagnostics_Debugger", 0);
  }

  public Running start(String workload, Object... arguments) {
    return Workload.start(command(words(workload, arguments)));
  }

  /** The command line of the C# compiler, with the framework's references. */
  public List<String> compiler(Object... arguments) {
    List<String> references = new ArrayList<>();
    for (String pack : List.of("Microsoft.NETCore.App.Ref", "Microsoft.AspNetCore.App.Ref")) {
      Path folder = only(only(home().resolve("packs").resolve(pack)).resolve("ref"));
      filesIn(folder, ".dll").forEach(file -> references.add("-r:" + file));
    }
    return Command.words(
        List.of(home().resolve("dotnet"), sdk().resolve("Roslyn/bincore/csc.dll")),
        List.of("-nologo", "-nostdlib", "-optimize", "-unsafe", "-warnaserror", "-d:NET" + release),
        references,
        List.of(arguments));
  }

  /** Compiles a program into a folder, and returns its assembly. */
  public Path build(String name, Path folder, Object... arguments) {
    Path assembly = folder.resolve(name + ".dll");
    String configuration =
        """
        {"runtimeOptions": {"framework": {"name": "Microsoft.AspNetCore.App", "version": "%d.0.0"}}}
        """
            .formatted(release);
    try {
      Files.createDirectories(folder);
      Files.writeString(folder.resolve(name + ".runtimeconfig.json"), configuration);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // The PDB's path is in the assembly, so it must not name this machine's folders.
    String hidden = "-pathmap:" + SOURCES + "=src," + folder + "=out";
    command(compiler("-out:" + assembly, hidden, List.of(arguments))).run().succeeded();
    return assembly;
  }

  /** The folder of the compiled workloads. */
  public Path workloads() {
    synchronized (BUILT) {
      return BUILT.computeIfAbsent(
          release,
          _ -> {
            Path folder = Project.BUILD.resolve("dotnet" + release);
            build("Workloads", folder, "-debug:portable", filesIn(SOURCES, ".cs"));
            build(
                "Plugin",
                folder,
                "-t:library",
                "-debug:embedded",
                SOURCES.resolve("others/Plugin.cs"));
            return folder;
          });
    }
  }

  public static List<Path> filesIn(Path folder, String ending) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path only(Path parent) {
    return filesIn(parent, "").stream().filter(Files::isDirectory).findFirst().orElseThrow();
  }

  @Override
  public String toString() {
    return ".NET " + release;
  }
}
