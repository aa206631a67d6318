package dev.jfathom.it.harness;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Starts the programs in {@code it/src/main}. Each one's comment states its true profile. */
public final class Workload {
  private static final Map<String, Path> PROGRAMS = new HashMap<>();

  private Workload() {}

  /** Starts a workload and waits until it has warmed up and says "ready". The caller closes it. */
  public static Running start(Jdk jdk, List<String> flags, String name, Object... arguments) {
    return start(Command.of(jdk.command(flags, name, arguments)));
  }

  public static Running start(Command command) {
    Running workload = command.start();
    try {
      workload.awaitStdout("ready\n");
      return workload;
    } catch (AssertionError e) {
      workload.close();
      throw e;
    }
  }

  /** A wrapper under which one of the {@link SystemCalls} fails, as in a container. */
  public static List<?> denying(int systemCall) {
    return List.of(testbed(), "deny", systemCall);
  }

  public static Path testbed() {
    return program("testbed");
  }

  /** A program in {@code it/src/main/c}, compiled on the first call. */
  public static synchronized Path program(String name) {
    return PROGRAMS.computeIfAbsent(
        name, _ -> compile("gcc", name, Project.BUILD.resolve(name), List.of("-pthread"), "-ldl"));
  }

  /** Compiles a workload's native half, from {@code it/src/main/c}. */
  public static Path buildLibrary(String name, Path folder, Object... flags) {
    return buildLibrary("gcc", name, folder, flags);
  }

  public static Path buildLibrary(String compiler, String name, Path folder, Object... flags) {
    Path library = folder.resolve("lib" + name + ".so");
    return compile(compiler, name, library, List.of("-shared", "-fPIC"), flags);
  }

  private static Path compile(
      String compiler, String name, Path output, List<String> kind, Object... flags) {
    Machine.requireProgram(compiler);
    Path include = Jdk.current().home().resolve("include");
    Command.of(
            List.of(compiler, "-O1", kind, "-o", output),
            List.of("-I", include, "-I", include.resolve("linux")),
            Project.ROOT.resolve("it/src/main/c/" + name + ".c"),
            List.of(flags))
        .run()
        .succeeded();
    return output;
  }
}
