package dev.jfathom.process.find;

import static java.util.stream.Collectors.joining;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import dev.jfathom.linux.proc.Host;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.process.unwind.JvmLibrary;
import dev.jfathom.process.unwind.JvmVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Turns what a user typed into a pid, from /proc alone. Failures are {@link SetupException}s. */
public final class TargetFinder {
  private static final int MAX_PID_DIGITS = 9;
  private static final int MAX_LISTED = 10;
  private static final int MAX_SHOWN_LENGTH = 100;

  private record Jvm(int pid, JavaMain main) {}

  private TargetFinder() {}

  /** The process with this pid, or the one JVM with this main class or jar. */
  public static int find(String target) {
    if (!target.matches("[0-9]+")) {
      return findByName(target);
    }
    if (target.length() > MAX_PID_DIGITS) {
      throw TargetCheck.noSuchProcess(shown(target));
    }
    return Integer.parseInt(target);
  }

  private static int findByName(String name) {
    List<Jvm> jvms = jvms().stream().filter(jvm -> !isJfathom(jvm.main())).toList();
    List<Jvm> matches = jvms.stream().filter(jvm -> jvm.main().isCalled(name)).toList();
    if (matches.size() == 1) {
      return matches.getFirst().pid();
    }
    if (!matches.isEmpty()) {
      throw new SetupException(
          shown(name) + " matches several JVMs: give one pid of " + list(matches));
    }
    String cure =
        jvms.isEmpty()
            ? "none is running; to launch a command, put -- before it"
            : "give a pid or name of " + list(jvms);
    throw new SetupException("no JVM has the main class or jar " + shown(name) + ": " + cure);
  }

  /** Every JVM that /proc shows, other than this one, in order of pid. */
  public static List<ListedJvm> listAll() {
    List<ListedJvm> listed = new ArrayList<>();
    for (Jvm jvm : jvms()) {
      ProcessFiles process = new ProcessFiles(jvm.pid());
      Optional<String> version = JvmVersion.of(process);
      // Only a process that has exited meanwhile has no user.
      process
          .user()
          .ifPresent(
              user -> listed.add(new ListedJvm(jvm.pid(), user, version, jvm.main().text())));
    }
    return listed;
  }

  private static List<Jvm> jvms() {
    Host.checkProc();
    int self = ProcessFiles.self().pid();
    List<Jvm> jvms = new ArrayList<>();
    for (int pid : Host.processes()) {
      ProcessFiles process = new ProcessFiles(pid);
      if (pid != self
          && (Programs.runsLauncher(process) || JvmLibrary.mappingIn(process).isPresent())) {
        jvms.add(new Jvm(pid, Programs.mainOf(process)));
      }
    }
    return jvms;
  }

  private static boolean isJfathom(JavaMain main) {
    return main.name()
        .matches("dev\\.jfathom\\.cli\\..*|jfathom(-cli)?(-[0-9a-f]+|-[0-9].*)?\\.jar");
  }

  private static String list(List<Jvm> jvms) {
    String listed =
        jvms.stream()
            .limit(MAX_LISTED)
            .map(jvm -> jvm.pid() + " (" + shown(jvm.main().name()) + ")")
            .collect(joining(", "));
    int more = jvms.size() - MAX_LISTED;
    return more > 0 ? listed + " and " + more + " more" : listed;
  }

  private static String shown(String text) {
    return SafeText.of(
        text.length() > MAX_SHOWN_LENGTH ? text.substring(0, MAX_SHOWN_LENGTH) + "..." : text);
  }
}
