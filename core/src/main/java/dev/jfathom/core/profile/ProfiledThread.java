package dev.jfathom.core.profile;

/**
 * A thread that has samples.
 *
 * @param name text from the target, which may hold any character
 * @param serial tells apart threads that had the same id, one after the other
 */
public record ProfiledThread(int pid, int tid, String name, int serial) {
  /** In place of the id of a thread that the kernel does not know, such as a virtual one. */
  public static final int NO_ID = 0;

  public ProfiledThread(int pid, int tid, String name) {
    this(pid, tid, name, 0);
  }

  /** What stays the same when the thread is renamed. One with no id goes by its name alone. */
  ProfiledThread identity() {
    return tid == NO_ID ? this : new ProfiledThread(pid, tid, "", serial);
  }
}
