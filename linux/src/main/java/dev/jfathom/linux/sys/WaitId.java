package dev.jfathom.linux.sys;

/** The waitid call, with its constants. */
public final class WaitId {
  public static final int P_ALL = 0;
  public static final int P_PID = 1;

  public static final int WNOHANG = 1;
  public static final int WEXITED = 4;
  public static final int WNOWAIT = 1 << 24;
  public static final int WNOTHREAD = 1 << 29;
  public static final int WALL = 1 << 30;

  // siginfo_t
  public static final int INFO_SIZE = 128;
  public static final int CODE_AT = 8;
  public static final int PID_AT = 16;
  public static final int STATUS_AT = 24;
  public static final int CLD_EXITED = 1;
  public static final int CLD_KILLED = 2;
  public static final int CLD_DUMPED = 3;
  public static final int CLD_TRAPPED = 4;

  private WaitId() {}

  /** Fills in the info; false if there is no such child. Allocates only after a failed call. */
  public static boolean await(int idType, int id, NativeBuffer info, int options) {
    if (Syscall.WAITID.attempt(idType, id, info.address(), options, 0) == 0) {
      return true;
    }
    long result;
    do {
      result = Syscall.WAITID.call(idType, id, info.address(), options, 0, 0);
    } while (result == -Errno.EINTR);
    return result == 0;
  }
}
