package dev.jfathom.recorder.find;

import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import java.util.Optional;

/**
 * Notices that a process which was ours to read no longer is, as when it has changed its user or
 * become a program with file capabilities. Its samples would otherwise just cease.
 */
public final class Lockout {
  private final ProcessFiles process;
  private final ProcessMemory memory;
  private Optional<String> note = Optional.empty();

  public Lockout(int pid) {
    process = new ProcessFiles(pid);
    memory = new ProcessMemory(pid);
  }

  /** Takes one system call. The pid must still be the target's. */
  public void check() {
    if (note.isEmpty() && memory.access() == ProcessMemory.Access.DENIED) {
      note =
          process
              .status()
              .map(status -> Rights.current().explainDenied(status, process.isDumpable()))
              .map(cause -> RecordingInfo.LOCKED_OUT + cause + ".");
    }
  }

  /** The cause and the cure, if it has happened. */
  public Optional<String> note() {
    return note;
  }
}
