package dev.jfathom.recorder;

import dev.jfathom.linux.launch.ChildProcess;

/** A command that has been sampled from its start, with its descendants. */
record LaunchedProcess(ChildProcess child, String program) implements RecordedProcess {
  @Override
  public int pid() {
    return child.pid();
  }

  @Override
  public long begin() {
    return child.startNanos();
  }

  @Override
  public boolean hasExited() {
    return child.hasExited();
  }

  /**
   * The CPU time of the command and its descendants. It misses descendants that exited and were not
   * waited for by the command or a descendant.
   */
  @Override
  public CpuUse cpuUse(int[] descendants) {
    CpuUse use = CpuUse.withChildren(pid());
    for (int descendant : descendants) {
      use = use.plus(CpuUse.withChildren(descendant));
    }
    return use;
  }

  @Override
  public void close() {
    child.close();
  }
}
