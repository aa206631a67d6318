package dev.jfathom.linux.abi;

import java.util.BitSet;
import java.util.Map;
import java.util.Set;

/**
 * The system calls that a ptrace stop can make fail with EINTR, because Linux does not restart
 * them. Each has transferred nothing when it fails in that way, so it can be made again. Transfers
 * fail on a socket that has a time-out. See "Interruption of system calls and library functions by
 * stop signals" in signal(7).
 */
public final class FragileCalls {
  private static final Set<String> NAMES =
      Set.of(
          """
          epoll_wait epoll_pwait epoll_pwait2 io_getevents io_uring_enter
          rt_sigtimedwait rt_sigtimedwait_time64 semop semtimedop semtimedop_time64 ipc
          socketcall accept accept4 connect
          read readv preadv2 recv recvfrom recvmsg recvmmsg recvmmsg_time64
          write writev pwritev2 send sendto sendmsg sendmmsg sendfile sendfile64 splice
          """
              .split("\\s+"));

  private final BitSet all = new BitSet();
  private final BitSet epollWaits = new BitSet();

  FragileCalls(Map<Long, String> calls) {
    for (Map.Entry<Long, String> call : calls.entrySet()) {
      String name = call.getValue();
      all.set(call.getKey().intValue(), NAMES.contains(name));
      epollWaits.set(
          call.getKey().intValue(), name.equals("epoll_wait") || name.equals("epoll_pwait"));
    }
  }

  public boolean includes(long number) {
    return number >= 0 && number < all.length() && all.get((int) number);
  }

  /**
   * Whether making the call again can lose anything: the part of a time-out that has passed, or the
   * rest of a transfer. The fourth argument of an epoll wait is negative if it has no time-out.
   */
  public boolean mayLoseProgress(long number, long fourthArgument) {
    return includes(number) && !(epollWaits.get((int) number) && (int) fourthArgument < 0);
  }
}
