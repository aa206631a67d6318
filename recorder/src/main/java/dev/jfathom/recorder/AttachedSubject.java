package dev.jfathom.recorder;

import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.Stat;
import dev.jfathom.linux.process.CpuClock;
import dev.jfathom.linux.process.ProcessMemory;

/** A process that another will reap. Its clocks vanish then, so the latest readings are kept. */
final class AttachedSubject implements Subject {
  /** The clock and the memory are asked at every look, and /proc, which costs more, this often. */
  private static final long STAT_NANOS = 1_000_000_000;

  private final ProcessFiles process;
  private final ProcessMemory memory;
  private final long birth;
  private boolean exited;
  private long nextStat;
  private long cpuNanos;
  private long kernelNanos;
  private CpuUse atStart = CpuUse.NONE;

  AttachedSubject(int pid) {
    process = new ProcessFiles(pid);
    memory = new ProcessMemory(pid);
    birth = process.stat().map(Stat::startNanos).orElse(0L);
  }

  @Override
  public int pid() {
    return process.pid();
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
    }
    return exited;
  }

  @Override
  public CpuUse cpuUse(int[] descendants) {
    readClock();
    readStat();
    return new CpuUse(cpuNanos - atStart.nanos(), kernelNanos - atStart.kernelNanos());
  }

  private void readClock() {
    long nanos = CpuClock.nanos(pid());
    exited |= nanos == CpuClock.GONE;
    cpuNanos = Math.max(cpuNanos, nanos);
  }

  private void readStat() {
    nextStat = System.nanoTime() + STAT_NANOS;
    Stat stat = process.stat().orElse(null);
    if (stat == null) {
      // We may only be out of descriptors. The clock needs none, and tells of an exit.
      return;
    }
    if (stat.startNanos() != birth) {
      exited = true;
    } else {
      exited |= stat.hasExited();
      kernelNanos = stat.systemNanos();
    }
  }
}
