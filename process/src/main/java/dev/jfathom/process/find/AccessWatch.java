package dev.jfathom.process.find;

import com.carrotsearch.hppc.IntHashSet;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Notices when we lose the right to read a process, as when it changes its user or execs a program
 * with file capabilities. Its samples would otherwise stop without explanation.
 */
public final class AccessWatch {
  /**
   * Only this many unreadable descendants get their own finding, since a script may run sudo
   * thousands of times.
   */
  private static final int NAMED_DESCENDANTS = 3;

  private final int pid;
  private final ProcessMemory memory;
  private final IntHashSet deniedDescendants = new IntHashSet();
  private final List<Finding> descendantFindings = new ArrayList<>();
  private Optional<Finding> accessLost = Optional.empty();

  public AccessWatch(int pid) {
    this.pid = pid;
    memory = new ProcessMemory(pid);
  }

  /**
   * Checks that we may still read the target, in one system call. The pid must still be the
   * target's.
   */
  public void check() {
    if (accessLost.isEmpty() && memory.access() == ProcessMemory.Access.DENIED) {
      accessLost = causeFor(pid).map(cause -> Finding.of(new Detail.AccessLost(cause)));
    }
  }

  /**
   * Checks that we may read these descendants, in one system call for each. They may have exited.
   */
  public void checkDescendants(int[] pids) {
    for (int descendant : pids) {
      if (descendant != pid
          && !deniedDescendants.contains(descendant)
          && ProcessMemory.isDenied(descendant)) {
        deniedDescendants.add(descendant);
        describe(descendant);
      }
    }
  }

  /** The reason and the fix for each process that we may not read. */
  public List<Finding> findings() {
    List<Finding> findings = new ArrayList<>(accessLost.stream().toList());
    findings.addAll(descendantFindings);
    if (deniedDescendants.size() > descendantFindings.size()) {
      findings.add(Finding.of(new Detail.DescendantsDenied(deniedDescendants.size())));
    }
    return findings;
  }

  private void describe(int descendant) {
    if (descendantFindings.size() < NAMED_DESCENDANTS) {
      String name = new ProcessFiles(descendant).comm(descendant).orElse("a program");
      causeFor(descendant)
          .map(cause -> Finding.of(new Detail.DescendantDenied(name, cause)))
          .ifPresent(descendantFindings::add);
    }
  }

  private static Optional<String> causeFor(int pid) {
    ProcessFiles process = new ProcessFiles(pid);
    return process
        .status()
        .map(status -> Rights.current().explainDenied(status, process.isDumpable()));
  }
}
