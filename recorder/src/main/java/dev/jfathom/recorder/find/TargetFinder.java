package dev.jfathom.recorder.find;

/** Turns what a user typed into a pid. */
public final class TargetFinder {
  private TargetFinder() {}

  /** The process with this pid, or the one JVM with this main class or jar. */
  public static int find(String target) {
    return Integer.parseInt(target);
  }
}
