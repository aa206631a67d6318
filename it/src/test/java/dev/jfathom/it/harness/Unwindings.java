package dev.jfathom.it.harness;

import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.process.unwind.Unwinding;

/** Lets a test walk stacks in its own JVM, with no recording. */
public final class Unwindings {
  private Unwindings() {}

  /** Of a live process. Its JVM, if it has one, is not opened yet. */
  public static Unwinding of(int pid, FrameTable frames, boolean fullStack) {
    return Unwinding.of(new ProcessFiles(pid), new ProcessMemory(pid), frames, fullStack);
  }
}
