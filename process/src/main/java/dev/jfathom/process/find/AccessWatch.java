package dev.jfathom.process.find;

import com.carrotsearch.hppc.IntHashSet;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Notices that a process which was ours to read no longer is, as when it has changed its user or
 * become a program with file capabilities. Its samples would otherwise just cease.
 */
public final class AccessWatch {
  /** A script may run sudo thousands of times. */
  private static final int NAMED_DESCENDANTS = 3;

  private final int pid;
  private final ProcessMemory memory;
  private final IntHashSet deniedDescendants = new IntHashSet();
  private final List<String> descendantNotes = new ArrayList<>();
  private Optional<String> note = Optional.empty();

  public AccessWatch(int pid) {
    this.pid = pid;
    memory = new ProcessMemory(pid);
  }

  /** Takes one system call. The pid must still be the target's. */
  public void check() {
    if (note.isEmpty() && memory.access() == ProcessMemory.Access.DENIED) {
      note = causeFor(pid).map(cause -> RecordingInfo.LOCKED_OUT + cause + ".");
    }
  }

  /** Takes one system call for each. They may have exited. */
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

  /** The cause and the cure, for each process that it has happened to. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>(note.stream().toList());
    notes.addAll(descendantNotes);
    if (deniedDescendants.size() > descendantNotes.size()) {
      notes.add(
          "In all, %d of the command's descendants could not be read."
              .formatted(deniedDescendants.size()));
    }
    return notes;
  }

  private void describe(int descendant) {
    if (descendantNotes.size() < NAMED_DESCENDANTS) {
      String name = new ProcessFiles(descendant).comm(descendant).orElse("a program");
      causeFor(descendant)
          .map(cause ->
              "The command started %s, whose samples are missing: %s.".formatted(name, cause))
          .ifPresent(descendantNotes::add);
    }
  }

  private static Optional<String> causeFor(int pid) {
    ProcessFiles process = new ProcessFiles(pid);
    return process
        .status()
        .map(status -> Rights.current().explainDenied(status, process.isDumpable()));
  }
}
