package dev.jfathom.it.confined;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/**
 * A folder with jfathom and the Tenant workload that every user can read, wherever the project is.
 * A wrapper is a command prefix that runs the rest with fewer rights or in other namespaces.
 */
final class Stage {
  static final List<String> AS_WE_ARE = List.of();
  static final Path JDK = Jdk.current().home();

  private static final List<String> LIGHT =
      List.of("-XX:-UsePerfData", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx64m");

  final Path folder;

  Stage(Path folder) throws IOException {
    this.folder = folder.toRealPath();
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    for (Path file :
        List.of(
            Project.JAR,
            Command.recordingCache(),
            Project.ROOT.resolve("scripts/jvm.options"),
            Project.WORKLOADS.resolve("Tenant.class"))) {
      Path copy = Files.copy(file, folder.resolve(file.getFileName()), COPY_ATTRIBUTES);
      Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rw-r--r--"));
    }
  }

  /** Skips the test unless unshare can run with these flags behind a wrapper. */
  static List<?> unshare(List<?> wrapper, String... flags) {
    Machine.requireProgram("unshare");
    List<?> unshare = List.of(wrapper, "unshare", List.of(flags));
    Machine.require(
        Command.of(unshare, "true").run().status() == 0,
        "the right to unshare " + String.join(" ", flags));
    return unshare;
  }

  /** A wrapper that runs a script first, with the stage as $0. */
  List<?> after(String script) {
    return List.of("sh", "-ec", script + "\nexec \"$@\"", folder);
  }

  /** The command line of a Tenant on the JDK that it sees at this path. */
  List<?> tenant(Path jdk) {
    return List.of(java(jdk), "-cp", folder, "Tenant");
  }

  static List<?> java(Path jdk) {
    return List.of(jdk.resolve("bin/java"), LIGHT);
  }

  Command jfathom(List<?> wrapper, Object... arguments) {
    return Command.of(
            List.of(wrapper, Jdk.current().java(), "@" + folder.resolve("jvm.options")),
            "-XX:AOTCache=" + folder.resolve(Command.recordingCache().getFileName()),
            List.of("-jar", folder.resolve(Project.JAR.getFileName())),
            List.of(arguments))
        .in(folder);
  }

  /** Returns once the command says "ready". The caller closes it. */
  Running start(Object... command) {
    return Workload.start(Command.of(command).in(folder));
  }

  /** The pid that we see for a command, which a wrapper may have forked. */
  static int pidOf(Running command) {
    return (int) command.handle().descendants().findAny().orElse(command.handle()).pid();
  }

  /** Deletes the symbolic links, since JUnit warns of each one that points out of its folder. */
  void removeLinks() {
    Command.of("find", folder, "-type", "l", "-delete").run().succeeded();
  }

  /** A JDK of links to ours, apart from the files by which it finds its home. */
  Path copyOfJdk(String name) {
    String script =
        """
        cp -rs "$0/." "$1"
        for file in bin/java lib/libjli.so lib/server/libjvm.so release; do
          cp --remove-destination "$0/$file" "$1/$file"
        done
        chmod -R a+rX "$1"
        """;
    Command.of("sh", "-ec", script, JDK, folder.resolve(name)).run().succeeded();
    return folder.resolve(name);
  }
}
