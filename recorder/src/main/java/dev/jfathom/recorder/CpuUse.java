package dev.jfathom.recorder;

import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.Stat;
import dev.jfathom.linux.process.CpuClock;

/** CPU time, and the part of it that was spent in the kernel. */
record CpuUse(long nanos, long kernelNanos) {
  static final CpuUse NONE = new CpuUse(0, 0);

  /** The CPU time of a process and the children that it has waited for; zero once it is reaped. */
  static CpuUse withChildren(int pid) {
    long own = CpuClock.nanos(pid);
    Stat stat = new ProcessFiles(pid).stat().orElse(null);
    if (own == CpuClock.GONE || stat == null) {
      return NONE;
    }
    return new CpuUse(
        own + stat.childUserNanos() + stat.childSystemNanos(),
        stat.systemNanos() + stat.childSystemNanos());
  }

  CpuUse minus(CpuUse other) {
    return new CpuUse(nanos - other.nanos, kernelNanos - other.kernelNanos);
  }

  CpuUse plus(CpuUse other) {
    return new CpuUse(nanos + other.nanos, kernelNanos + other.kernelNanos);
  }
}
