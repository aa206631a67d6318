package dev.jfathom.recorder;

import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.Stat;

/** What the shell has done with this process. */
public final class JobControl {
  private JobControl() {}

  /**
   * Whether reading or setting up the terminal would stop this process, at a moment at which it may
   * be holding a thread of its target.
   */
  public static boolean isInBackground() {
    return ProcessFiles.self().stat().map(Stat::isInBackground).orElse(false);
  }
}
