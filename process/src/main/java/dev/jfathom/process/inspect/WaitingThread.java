package dev.jfathom.process.inspect;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.linux.proc.TaskReader;

/** Copies a thread that waits in the kernel, without waking it. */
public final class WaitingThread {
  private WaitingThread() {}

  /**
   * Returns whether the thread kept still, so that the copy is true.
   *
   * @param gauge has read the clocks, and then found the thread waiting
   */
  public static boolean copy(
      TaskReader gauge, Architecture cpu, Registers registers, Runnable copy) {
    long runs = gauge.runs();
    long sp = gauge.sp();
    long pc = gauge.pc();
    registers.reset(cpu);
    registers.setPc(pc);
    registers.setSp(sp);
    copy.run();
    // Where the kernel counts no runs, waiting at the same place is all the proof there is.
    return runs != 0
        ? gauge.readClocks() && gauge.runs() == runs
        : gauge.readWaiting() && gauge.sp() == sp && gauge.pc() == pc;
  }
}
