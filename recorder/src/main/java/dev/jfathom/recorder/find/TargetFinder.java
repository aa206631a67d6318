package dev.jfathom.recorder.find;

import dev.jfathom.core.memory.KernelPaths;
import static java.util.stream.Collectors.joining;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import dev.jfathom.linux.proc.Host;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.ProcessRoot;
import dev.jfathom.linux.proc.Stat;
import dev.jfathom.linux.proc.Status;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.recorder.target.JvmLibrary;
import dev.jfathom.recorder.target.JvmVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Turns what a user typed into a pid, from /proc alone. Failures are {@link SetupException}s. */
public final class TargetFinder {
  private static final String LAUNCHER = "java";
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
      throw noSuchProcess(shown(target));
    }
    return Integer.parseInt(target);
  }

  /** Fails unless the pid is that of a live process whose memory we may read. */
  public static void check(int pid) {
    Host.checkProc();
    ProcessFiles process = new ProcessFiles(pid);
    Status status = process.status().orElseThrow(() -> unlisted(pid));
    if (status.pid() != pid) {
      throw new SetupException(pid + " is a thread: give the id of its process, " + status.pid());
    }
    Optional<Stat> stat = process.stat();
    if (stat.isEmpty() || stat.get().hasExited()) {
      throw new SetupException(
          "process " + pid + " has exited and is a zombie: give the pid of a running process");
    }
    switch (new ProcessMemory(pid).access()) {
      case ALLOWED -> {}
      case DENIED ->
          throw new SetupException(Rights.current().explainDenied(status, process.isDumpable()));
      case GONE ->
          throw new SetupException(
              "process " + pid + " is exiting or is a kernel thread: give the pid of a program");
    }
  }

  /**
   * Fails unless we may see where the threads of a process wait, which is up to its files' mode.
   */
  public static void checkWaits(int pid) {
    ProcessFiles process = new ProcessFiles(pid);
    if (process.hidesWaits()) {
      throw new SetupException(
          "no permission to see where the threads of process "
              + pid
              + " wait: run as its user, or with CAP_DAC_OVERRIDE as well as CAP_SYS_PTRACE");
    }
  }

  /** A running process's main class, jar or executable. */
  public static String program(int pid) {
    ProcessFiles process = new ProcessFiles(pid);
    return mainOf(process).name();
  }

  /** A command's main class, jar or executable. */
  public static String program(List<String> command) {
    return mainOf(ProcessFiles.self(), command, isLauncher(command.getFirst()), command.getFirst())
        .name();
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
      if (pid != self && (runsLauncher(process) || JvmLibrary.mappingIn(process).isPresent())) {
        jvms.add(new Jvm(pid, mainOf(process)));
      }
    }
    return jvms;
  }

  private static JavaMain mainOf(ProcessFiles process) {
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
  private static boolean runsLauncher(ProcessFiles process) {
    return process
        .executable()
        .or(() -> process.commandLine().stream().findFirst())
        .filter(TargetFinder::isLauncher)
        .isPresent();
  }

  private static boolean isLauncher(String path) {
    return KernelPaths.fileName(path).equals(LAUNCHER);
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

  private static SetupException unlisted(int pid) {
    boolean exists = new ProcessMemory(pid).access() == ProcessMemory.Access.DENIED;
    return exists && Rights.current().readsOwnMemory()
        ? new SetupException(
            "process "
                + pid
                + " is hidden by the hidepid option of /proc: run as its user, or "
                + Rights.PTRACE_CURE)
        : noSuchProcess(Integer.toString(pid));
  }

  private static SetupException noSuchProcess(String pid) {
    return new SetupException(
        "there is no process " + pid + ": check the pid, which differs inside a container");
  }
}
