package dev.jfathom.process.find;

import static java.util.stream.Collectors.joining;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.runtime.Program;
import dev.jfathom.linux.proc.Host;
import dev.jfathom.linux.proc.ProcessFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Turns what a user typed into a pid, from /proc alone. Failures are {@link SetupException}s. */
public final class TargetFinder {
  private static final int MAX_PID_DIGITS = 9;
  private static final int MAX_LISTED = 10;
  private static final int MAX_SHOWN_LENGTH = 100;

  private record Candidate(int pid, Program main) {}

  private TargetFinder() {}

  /** The process with this pid, or the one whose runtime runs this main class or jar. */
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
    List<Candidate> candidates =
        candidates().stream().filter(candidate -> !isJfathom(candidate.main())).toList();
    List<Candidate> matches =
        candidates.stream().filter(candidate -> candidate.main().isCalled(name)).toList();
    if (matches.size() == 1) {
      return matches.getFirst().pid();
    }
    if (!matches.isEmpty()) {
      throw new SetupException(
          shown(name) + " matches several processes: give one pid of " + list(matches));
    }
    String fix =
        candidates.isEmpty()
            ? "none is running; to launch a command, put -- before it"
            : "give a pid or name of " + list(candidates);
    throw new SetupException("no JVM or .NET process has the name " + shown(name) + ": " + fix);
  }

  /** Every process with a runtime that /proc shows, other than this one, in order of pid. */
  public static List<ListedProcess> listAll() {
    List<ListedProcess> listed = new ArrayList<>();
    for (Candidate candidate : candidates()) {
      ProcessFiles process = new ProcessFiles(candidate.pid());
      Optional<String> version = Programs.runtimeVersionOf(process);
      // Only a process that has exited meanwhile has no user.
      process
          .user()
          .ifPresent(user ->
              listed.add(
                  new ListedProcess(candidate.pid(), user, version, candidate.main().text())));
    }
    return listed;
  }

  private static List<Candidate> candidates() {
    Host.checkProc();
    int self = ProcessFiles.self().pid();
    List<Candidate> candidates = new ArrayList<>();
    for (int pid : Host.processes()) {
      ProcessFiles process = new ProcessFiles(pid);
      if (pid != self && (Programs.runsLauncher(process) || Programs.hasRuntime(process))) {
        candidates.add(new Candidate(pid, Programs.programOf(process)));
      }
    }
    return candidates;
  }

  private static boolean isJfathom(Program main) {
    return main.name()
        .matches("dev\\.jfathom\\.cli\\..*|jfathom(-cli)?(-[0-9a-f]+|-[0-9].*)?\\.jar");
  }

  private static String list(List<Candidate> candidates) {
    String listed =
        candidates.stream()
            .limit(MAX_LISTED)
            .map(candidate -> candidate.pid() + " (" + shown(candidate.main().name()) + ")")
            .collect(joining(", "));
    int more = candidates.size() - MAX_LISTED;
    return more > 0 ? listed + " and " + more + " more" : listed;
  }

  private static String shown(String text) {
    return SafeText.of(
        text.length() > MAX_SHOWN_LENGTH ? text.substring(0, MAX_SHOWN_LENGTH) + "..." : text);
  }
}
