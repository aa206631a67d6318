package dev.jfathom.core.profile;

/** A thread that has samples. The name is text from the target, and may hold any character. */
public record ProfiledThread(int pid, int tid, String name) {
  /** In place of the id of a thread that the kernel does not know, such as a virtual one. */
  public static final int NO_ID = 0;
}
