package dev.jfathom.recorder;

import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.Stat;
import dev.jfathom.linux.process.Suspender;

/** What pauses this whole process, and so must not happen while it holds a target's thread. */
public final class Pauses {
  private Pauses() {}

  /** Whether reading or setting up the terminal would stop this process, at any moment. */
  public static boolean isInBackground() {
    return ProcessFiles.self().stat().map(Stat::isInBackground).orElse(false);
  }

  /** For a handler of SIGTSTP: suspends this process between two holds. */
  public static void stopProcess() {
    Suspender.stopOwnProcess();
  }

  /** For the command line: a long freeze during a hold kills this process, to free the thread. */
  public static void dieIfFrozen() {
    Suspender.dieIfFrozen();
  }

  /** Runs a full collection in this process between two holds. */
  public static void collectGarbage() {
    Suspender.betweenSuspensions(System::gc);
  }
}
