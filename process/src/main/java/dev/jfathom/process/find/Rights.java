package dev.jfathom.process.find;

import dev.jfathom.core.SetupException;
import dev.jfathom.linux.bpf.BpfException;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.proc.Host;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.Status;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.linux.sys.Errno;
import java.util.List;
import java.util.Optional;

/**
 * What decides whether this process may profile another. The kernel gives one error for many
 * causes; this finds the cause and names the fix.
 *
 * @param ptraceScope the value of kernel.yama.ptrace_scope
 * @param perfParanoia the value of kernel.perf_event_paranoid
 * @param readsOwnMemory false if process_vm_readv is refused whatever its target
 */
public record Rights(Status self, int ptraceScope, int perfParanoia, boolean readsOwnMemory) {
  private static final int YAMA_DESCENDANTS_ONLY = 1;
  private static final int YAMA_ADMIN_ONLY = 2;
  private static final int YAMA_NOBODY = 3;

  /** The highest setting that lets users sample their own processes. */
  private static final int PARANOIA_USER_ONLY = 2;

  /** How to get permission for events in the kernel. */
  public static final String KERNEL_FIX =
      "run as root or with CAP_PERFMON, or set kernel.perf_event_paranoid to 1";

  static final String PTRACE_FIX = "run as root with CAP_SYS_PTRACE";

  private static final String OUT_OF_REACH =
      "it is outside our user namespace, or a security module protects it; run as root on the"
          + " host, or see the audit log";

  public static Rights current() {
    Host.checkProc();
    ProcessFiles self = ProcessFiles.self();
    return new Rights(
        self.status().orElseThrow(),
        Host.ptraceScope(),
        Host.perfParanoia(),
        new ProcessMemory(self.pid()).access() == ProcessMemory.Access.ALLOWED);
  }

  /** Throws a {@link SetupException} if we could not even read the memory of our own child. */
  public void checkLaunch() {
    Optional<String> obstacle = obstacleToAnyProcess();
    if (obstacle.isPresent()) {
      throw new SetupException("no permission to read a command's memory: " + obstacle.get());
    }
  }

  /** Why a process's memory was refused. */
  String explainDenied(Status target, boolean isDumpable) {
    return "no permission to read process "
        + target.pid()
        + ": "
        + obstacleToAnyProcess().orElseGet(() -> obstacleTo(target, isDumpable));
  }

  /** Why perf refused. */
  public String explain(PerfException refusal) {
    if (refusal.step() == PerfException.Step.MAP) {
      return "too little locked memory is left for perf's rings: raise ulimit -l or"
          + " kernel.perf_event_mlock_kb, or end this user's other profilers";
    }
    return switch (refusal.errno()) {
      case Errno.EMFILE -> "too few file descriptors are left for perf events: raise ulimit -n";
      case Errno.ENFILE -> "the system has run out of open files: raise fs.file-max";
      case Errno.EACCES, Errno.EPERM, Errno.ENOSYS -> perfObstacle(refusal.errno());
      default -> refusal.getMessage() + ": jfathom needs Linux 4.1 or later, with perf events";
    };
  }

  /** Why BPF is not worth trying. A seccomp filter may kill a process for the attempt. */
  public Optional<String> obstacleToBpf() {
    boolean mayLoad =
        self.has(Status.CAP_SYS_ADMIN)
            || (self.has(Status.CAP_BPF) && self.has(Status.CAP_PERFMON));
    return mayLoad ? Optional.empty() : Optional.of("BPF needs root, or CAP_BPF with CAP_PERFMON");
  }

  /** Why BPF was refused although we have the capabilities. */
  public String explain(BpfException refusal) {
    int errno = refusal.errno();
    if (errno == Errno.EMFILE) {
      return "too few file descriptors are left for BPF: raise ulimit -n";
    }
    if (errno == Errno.EPERM || (errno == Errno.ENOSYS && self.filtered())) {
      return self.filtered()
          ? "a seccomp filter or a user namespace forbids BPF: allow the call bpf, or run on the"
              + " host"
          : "a security module, kernel lockdown or a user namespace forbids BPF";
    }
    return refusal.getMessage()
        + ": BPF needs Linux 6.4 or later, or 6.1 from 6.1.37 on, with CONFIG_DEBUG_INFO_BTF";
  }

  private String perfObstacle(int errno) {
    // The paranoia setting refuses with EACCES, and container runtimes' filters with the others.
    if (errno != Errno.EACCES && self.filtered()) {
      return "a seccomp filter forbids perf_event_open: allow that call, or start the container"
          + " with --cap-add PERFMON";
    }
    if (errno == Errno.ENOSYS) {
      return "this kernel has no perf events: use one built with CONFIG_PERF_EVENTS";
    }
    if (perfParanoia > PARANOIA_USER_ONLY && !self.has(Status.CAP_SYS_ADMIN)) {
      return "kernel.perf_event_paranoid is "
          + perfParanoia
          + ", which forbids perf events: set it to 2 or less, or run as root";
    }
    return "a security module or kernel lockdown forbids perf events: see the audit log, or run as"
        + " root with CAP_PERFMON";
  }

  private Optional<String> obstacleToAnyProcess() {
    if (!readsOwnMemory) {
      return Optional.of(
          self.filtered()
              ? "a seccomp filter forbids process_vm_readv; allow that call, or start the"
                  + " container with --cap-add SYS_PTRACE"
              : "this kernel has no process_vm_readv; use one with CONFIG_CROSS_MEMORY_ATTACH");
    }
    if (ptraceScope == YAMA_NOBODY) {
      return Optional.of("kernel.yama.ptrace_scope is 3; set it lower and reboot");
    }
    if (ptraceScope == YAMA_ADMIN_ONLY && !self.has(Status.CAP_SYS_PTRACE)) {
      return Optional.of("kernel.yama.ptrace_scope is 2; set it to 0, or " + PTRACE_FIX);
    }
    return Optional.empty();
  }

  private String obstacleTo(Status target, boolean isDumpable) {
    if (self.has(Status.CAP_SYS_PTRACE)) {
      return OUT_OF_REACH;
    }
    // Under Yama, switching to the target's user or group would not be enough.
    boolean hasYama = ptraceScope == YAMA_DESCENDANTS_ONLY;
    Optional<Long> user = otherId(target.userIds(), self.userIds());
    if (user.isPresent()) {
      return "it belongs to user " + user.get() + "; " + fixes(!hasYama, "run as that user");
    }
    Optional<Long> group = otherId(target.groupIds(), self.groupIds());
    if (group.isPresent()) {
      return "it runs in group " + group.get() + "; " + fixes(!hasYama, "run in that group");
    }
    if ((target.capabilities() & ~self.capabilities()) != 0) {
      return "it has capabilities that we lack; " + PTRACE_FIX;
    }
    if (!isDumpable) {
      return "it is not dumpable, as after a change of user or with file capabilities; "
          + PTRACE_FIX;
    }
    return hasYama
        ? "kernel.yama.ptrace_scope is 1; "
            + fixes(true, "launch the program with jfathom, set that to 0")
        : OUT_OF_REACH;
  }

  private static String fixes(boolean lesserHelps, String lesser) {
    return lesserHelps ? lesser + ", or " + PTRACE_FIX : PTRACE_FIX;
  }

  /**
   * An id of the target's that differs from our real id, if any. The kernel requires them all to
   * equal it.
   */
  private static Optional<Long> otherId(List<Long> theirs, List<Long> ours) {
    return theirs.stream().filter(id -> !id.equals(ours.getFirst())).findFirst();
  }
}
