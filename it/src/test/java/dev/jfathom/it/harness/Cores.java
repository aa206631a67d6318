package dev.jfathom.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Makes real core files, each in an empty folder. */
public final class Cores {

  /**
   * Flags for a small core: no file-backed pages (JDK 8 never dumps them), and little reserved
   * memory, which gcore would write out too.
   */
  private static final List<String> SMALL =
      List.of(
          "-XX:+IgnoreUnrecognizedVMOptions",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-DumpPrivateMappingsInCore",
          "-XX:-DumpSharedMappingsInCore",
          "-XX:ErrorFile=hs_err.log",
          "-Xmx16m",
          "-XX:CompressedClassSpaceSize=4m",
          "-XX:ReservedCodeCacheSize=8m");

  /** The kernel's default, whatever this process has inherited. */
  private static final String WITH_CORES =
      "ulimit -c $(ulimit -Hc); echo 0x33 >/proc/self/coredump_filter; exec \"$@\"";

  /** Runs a command with cores allowed. */
  public static final List<String> WRAPPER = List.of("sh", "-c", WITH_CORES, "sh");

  private Cores() {}

  /** Whether the kernel writes a core into the process's folder. That is the host's choice. */
  public static boolean kernelWrites() throws IOException {
    String pattern = Files.readAllLines(Path.of("/proc/sys/kernel/core_pattern")).getFirst();
    String limit = Command.of("sh", "-c", "ulimit -Hc").run().stdout().strip();
    return pattern.matches("[^|@/][^/]*") && limit.equals("unlimited");
  }

  /** Starts the workload Waits, and returns when its threads have reached their waits. */
  public static Running startWaits(List<String> wrapper, Jdk jdk, Path folder) {
    Running waits = start(wrapper, jdk, folder, "Waits", 0);
    waits.awaitStdout("ready\n");
    int pid = jvmIn(waits);
    waits.await("one running thread", () -> Proc.hasOneRunningThread(pid));
    return waits;
  }

  public static Path byKernel(Running process, Path folder) throws IOException {
    return byKernel(process, "ABRT", folder);
  }

  public static Path byKernel(Running process, String signal, Path folder) throws IOException {
    requireKernel();
    process.signal(signal);
    process.finish();
    return largestIn(folder);
  }

  public static Path byGcore(Running process, Path folder) {
    int pid = jvmIn(process);
    Machine.requireProgram("gcore");
    Command.of("gcore", "-o", folder.resolve("gcore"), pid)
        .without("DEBUGINFOD_URLS")
        .run()
        .succeeded();
    return folder.resolve("gcore." + pid);
  }

  /** Also leaves libcrash.so, and any report of the JVM as hs_err.log. */
  public static Path ofCrash(Jdk jdk, String how, Path folder) throws IOException {
    requireKernel();

    try (Running jvm =
        start(
            List.of(),
            jdk,
            folder,
            "Crash",
            List.of(Workload.buildLibrary("crash", folder), how))) {
      jvm.finish();
    }
    return largestIn(folder);
  }

  /** Of a program that crashes by itself. */
  public static Path ofCommand(List<?> command, Path folder) throws IOException {
    requireKernel();
    Command.of("sh", "-c", WITH_CORES, "sh", command).in(folder).run();
    return largestIn(folder);
  }

  /** A wrapper may have started it as a child. */
  private static int jvmIn(Running process) {
    return (int) process.handle().children().findAny().orElse(process.handle()).pid();
  }

  private static void requireKernel() throws IOException {
    Machine.require(
        kernelWrites(),
        "a kernel.core_pattern and a ulimit -Hc that put cores in the working folder");
  }

  private static Running start(
      List<String> wrapper, Jdk jdk, Path folder, String workload, Object argument) {

    return Command.of("sh", "-c", WITH_CORES, "sh", wrapper, jdk.command(SMALL, workload, argument))
        .with("MALLOC_ARENA_MAX", 1)
        .in(folder)
        .start();
  }

  private static Path largestIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.max(Comparator.comparingLong(file -> file.toFile().length())).orElseThrow();
    }
  }
}
