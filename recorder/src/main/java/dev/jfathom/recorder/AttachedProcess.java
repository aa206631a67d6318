package dev.jfathom.recorder;

import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.linux.proc.PidWatch;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.Stat;
import dev.jfathom.linux.process.CpuClock;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.process.find.Programs;
import java.util.Optional;

/**
 * A process that jfathom did not start. Its clocks disappear when its parent reaps it, so the
 * latest readings are kept.
 */
final class AttachedProcess implements RecordedProcess {
  /**
   * How often /proc is read. The CPU clock and the memory cost less, and are checked on every call.
   */
  private static final long STAT_NANOS = 1_000_000_000;

  private final ProcessFiles process;
  private final ProcessMemory memory;
  private final PidWatch pidWatch;
  private final Optional<Finding> jvmInDescendant;
  private String program;
  private String programStamp;
  private boolean mayBeScript;
  private boolean exited;
  private long nextStat;
  private long cpuNanos;
  private long kernelNanos;
  private CpuUse atStart = CpuUse.NONE;

  AttachedProcess(int pid) {
    process = new ProcessFiles(pid);
    memory = new ProcessMemory(pid);
    pidWatch = new PidWatch(pid);
    programStamp = process.programStamp();
    program = Programs.nameOf(pid);
    jvmInDescendant = hasJvm(pid) ? Optional.empty() : findJvmBelow(pid);
  }

  /**
   * Returns a finding if a descendant of this process is a JVM. In a container, the first process
   * is often a shell or an init that has started the JVM.
   */
  private static Optional<Finding> findJvmBelow(int pid) {
    return ProcessHandle.of(pid).stream()
        .flatMap(ProcessHandle::descendants)
        .map(ProcessHandle::pid)
        .filter(below -> below != ProcessHandle.current().pid() && hasJvm(below.intValue()))
        .findFirst()
        .map(jvm -> Finding.of(new Detail.JvmInDescendant(pid, jvm.intValue())));
  }

  private static boolean hasJvm(int pid) {
    return Programs.hasRuntime(new ProcessFiles(pid));
  }

  @Override
  public Optional<Finding> findingIfNoJvm() {
    return jvmInDescendant;
  }

  @Override
  public int pid() {
    return process.pid();
  }

  @Override
  public String program() {
    return program;
  }

  @Override
  public long begin() {
    readStat();
    readClock();
    atStart = new CpuUse(cpuNanos, kernelNanos);
    return System.nanoTime();
  }

  @Override
  public boolean hasExited() {
    readClock();
    if (System.nanoTime() - nextStat >= 0 || memory.access() == ProcessMemory.Access.GONE) {
      readStat();
    } else if (mayBeScript) {
      readProgram();
    }
    return exited;
  }

  @Override
  public CpuUse cpuUse(int[] descendants) {
    readClock();
    readStat();
    return new CpuUse(cpuNanos - atStart.nanos(), kernelNanos - atStart.kernelNanos());
  }

  @Override
  public void close() {
    pidWatch.close();
  }

  private void readClock() {
    long nanos = CpuClock.nanos(pid());
    if (pidWatch.isReaped()) {
      exited = true;
    } else {
      cpuNanos = Math.max(cpuNanos, nanos);
    }
  }

  /** Updates the program's name, since a launcher script ends with an exec of the real program. */
  private void readProgram() {
    String stamp = process.programStamp();
    if (!stamp.isEmpty() && !stamp.equals(programStamp) && !process.commandLine().isEmpty()) {
      String name = Programs.nameOf(pid());
      if (process.programStamp().equals(stamp) && !pidWatch.isReaped()) {
        programStamp = stamp;
        program = name;
      }
    }
  }

  private void readStat() {
    nextStat = System.nanoTime() + STAT_NANOS;
    mayBeScript = process.threadCount() == 1;
    readProgram();
    Stat stat = process.stat().orElse(null);
    if (stat != null && !pidWatch.isReaped()) {
      exited |= stat.hasExited();
      kernelNanos = stat.systemNanos();
    }
  }
}
