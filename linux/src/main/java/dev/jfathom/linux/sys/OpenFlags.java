package dev.jfathom.linux.sys;

/** The constants of openat. */
public final class OpenFlags {
  public static final int AT_FDCWD = -100;
  public static final int O_NONBLOCK = 1 << 11;
  public static final int O_NOFOLLOW =
      System.getProperty("os.arch").equals("aarch64") ? 1 << 15 : 1 << 17;
  public static final int O_CLOEXEC = 1 << 19;
  public static final int O_PATH = 1 << 21;

  private OpenFlags() {}
}
