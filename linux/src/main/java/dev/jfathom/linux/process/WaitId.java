package dev.jfathom.linux.process;

import dev.jfathom.linux.sys.Errno;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;

/** The waitid call, with its constants. */
final class WaitId {
  static final int P_ALL = 0;
  static final int P_PID = 1;

  static final int WNOHANG = 1;
  static final int WEXITED = 4;
  static final int WNOWAIT = 1 << 24;
  static final int WNOTHREAD = 1 << 29;
  static final int WALL = 1 << 30;

  // siginfo_t
  static final int INFO_SIZE = 128;
  static final int CODE_AT = 8;
  static final int PID_AT = 16;
  static final int STATUS_AT = 24;
  static final int CLD_EXITED = 1;
  static final int CLD_KILLED = 2;
  static final int CLD_DUMPED = 3;
  static final int CLD_TRAPPED = 4;

  private WaitId() {}

  /** Fills in the info; false if there is no such child. Allocates only after a failed call. */
  static boolean await(int idType, int id, NativeBuffer info, int options) {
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
