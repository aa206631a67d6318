package dev.jfathom.recorder;

import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.Stat;
import dev.jfathom.linux.process.Suspender;

/** Operations that pause this whole process, and so must not run while a target is suspended. */
public final class Pauses {
  private Pauses() {}

  /** Whether reading or setting up the terminal would stop this process, at any moment. */
  public static boolean isInBackground() {
    return ProcessFiles.self().stat().map(Stat::isInBackground).orElse(false);
  }

  /**
   * For a handler of SIGTSTP: stops this process at a moment when no target thread is suspended.
   */
  public static void stopProcess() {
    Suspender.stopOwnProcess();
  }

  /**
   * For the command line: kills this process if it stays frozen during a suspension, which lets the
   * target's thread run again.
   */
  public static void dieIfFrozen() {
    Suspender.dieIfFrozen();
  }

  /** Runs a full collection in this process at a moment when no target thread is suspended. */
  public static void collectGarbage() {
    Suspender.betweenSuspensions(System::gc);
  }
}
