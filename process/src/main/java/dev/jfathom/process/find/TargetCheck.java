package dev.jfathom.process.find;

import dev.jfathom.core.SetupException;
import dev.jfathom.linux.proc.Host;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.Stat;
import dev.jfathom.linux.proc.Status;
import dev.jfathom.linux.process.ProcessMemory;
import java.util.Optional;

/** Says why a process cannot be profiled, by a {@link SetupException}. */
public final class TargetCheck {
  private TargetCheck() {}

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
   * Fails unless we may read where the process's threads wait, which depends on the files' mode.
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

  /** Call after a failure, to report the real cause if the process has exited meanwhile. */
  public static void checkNotGone(int pid) {
    if (new ProcessMemory(pid).access() == ProcessMemory.Access.GONE) {
      throw exitedTooSoon(pid);
    }
  }

  /** The error for a process that passed the check, but exited before it could be sampled. */
  public static SetupException exitedTooSoon(int pid) {
    return new SetupException("process " + pid + " exited before it could be read");
  }

  private static SetupException unlisted(int pid) {
    boolean exists = new ProcessMemory(pid).access() == ProcessMemory.Access.DENIED;
    return exists && Rights.current().readsOwnMemory()
        ? new SetupException(
            "process "
                + pid
                + " is hidden by the hidepid option of /proc: run as its user, or "
                + Rights.PTRACE_FIX)
        : noSuchProcess(Integer.toString(pid));
  }

  static SetupException noSuchProcess(String pid) {
    return new SetupException(
        "there is no process " + pid + ": check the pid, which differs inside a container");
  }
}
