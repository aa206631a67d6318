package dev.jfathom.core.profile;

/**
 * A thread that has samples, under one of its names. A renamed thread has one of these for each.
 *
 * @param name text from the target, which may hold any character
 * @param serial tells apart threads that had the same id, one after the other
 * @param program the main class, jar or executable of its process; empty if that is not known
 */
public record ProfiledThread(int pid, int tid, String name, int serial, String program) {
  /** In place of the id of a thread that the kernel does not know, such as a virtual one. */
  public static final int NO_ID = 0;

  /** Owns the samples of a profile that does not tell threads apart. */
  public static final ProfiledThread ALL = new ProfiledThread(0, NO_ID, "all threads");

  public ProfiledThread(int pid, int tid, String name) {
    this(pid, tid, name, 0);
  }

  public ProfiledThread(int pid, int tid, String name, int serial) {
    this(pid, tid, name, serial, "");
  }

  public ProfiledThread in(String program) {
    return new ProfiledThread(pid, tid, name, serial, program);
  }

  /** Virtual threads are identified by name only, so all unnamed ones count as one thread. */
  public static ProfiledThread virtual(int pid, String name) {
    return new ProfiledThread(pid, NO_ID, name.isEmpty() ? "virtual thread" : name);
  }

  /** The same thread under another name. */
  public ProfiledThread named(String other) {
    return new ProfiledThread(pid, tid, other, serial, program);
  }
}
