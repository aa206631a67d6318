package dev.jfathom.linux.sys;

/** A descriptor by which one thread ends another's wait in poll (an eventfd). */
public final class WakeUp implements AutoCloseable {
  private static final int NONBLOCK = 0x800;

  /** The eventfd; negative if no descriptor was left. A wait then ends only at its timeout. */
  private int descriptor = (int) Syscall.EVENTFD2.call(0, OpenFlags.O_CLOEXEC | NONBLOCK);

  public int descriptor() {
    return descriptor;
  }

  /** Makes the descriptor readable. */
  public void signal() {
    NativeBuffer count = NativeBuffer.scratch();
    count.bytes().putLong(0, 1);
    Syscall.WRITE.attempt(descriptor, count.address(), Long.BYTES, 0, 0);
  }

  public void reset() {
    Syscall.READ.attempt(descriptor, NativeBuffer.scratch().address(), Long.BYTES, 0, 0);
  }

  @Override
  public void close() {
    if (descriptor >= 0) {
      Syscall.CLOSE.call(descriptor);
      descriptor = -1;
    }
  }
}
