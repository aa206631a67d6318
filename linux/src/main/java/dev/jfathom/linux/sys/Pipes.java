package dev.jfathom.linux.sys;

/** Asks about the far end of a pipe, a socket or a terminal. */
public final class Pipes {
  private static final int REVENTS_AT = 6;
  private static final int POLLFD_SIZE = 8;
  private static final int POLLERR = 0x8;
  private static final int POLLHUP = 0x10;

  private Pipes() {}

  /** Whether nothing that is written to this descriptor can be read any more. Does not wait. */
  public static boolean hasLostItsReader(int descriptor) {
    NativeBuffer poll = NativeBuffer.scratch();
    poll.bytes().putInt(0, descriptor);
    long zeroTimeout = poll.address() + POLLFD_SIZE;
    return Syscall.PPOLL.attempt(poll.address(), 1, zeroTimeout, 0, 0) > 0
        && (poll.bytes().getShort(REVENTS_AT) & (POLLERR | POLLHUP)) != 0;
  }
}
