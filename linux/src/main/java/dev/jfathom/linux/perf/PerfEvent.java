package dev.jfathom.linux.perf;

import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;

/** An open event. What is done to it is done to its inherited copies too. */
public final class PerfEvent implements AutoCloseable {
  private static final int IOC_ENABLE = 0x2400;
  private static final int IOC_DISABLE = 0x2401;
  private static final int IOC_REFRESH = 0x2402;
  private static final int IOC_PERIOD = 0x40082404;
  private static final int IOC_SET_OUTPUT = 0x2405;
  private static final int IOC_SET_BPF = 0x40042408;
  private static final long IOC_ID = 0x80082407L;

  private final int cpu;
  private int descriptor;

  PerfEvent(int descriptor, int cpu) {
    this.cpu = cpu;
    this.descriptor = descriptor;
  }

  public void enable() {
    Syscall.IOCTL.call(descriptor, IOC_ENABLE);
  }

  /** Enables an event that is not inherited, until its first sample. */
  public void enableOnce() {
    Syscall.IOCTL.call(descriptor, IOC_REFRESH, 1);
  }

  public void disable() {
    Syscall.IOCTL.call(descriptor, IOC_DISABLE);
  }

  /**
   * Starts a period of a new length, and discards the part of the present one that has elapsed.
   * Copies that have been inherited keep their period; later ones get the new one.
   */
  public void setPeriod(long period) {
    NativeBuffer value = NativeBuffer.scratch();
    value.bytes().putLong(0, period);
    Syscall.IOCTL.call(descriptor, IOC_PERIOD, value.address());
  }

  /** What it has counted so far; for a task clock, nanoseconds of CPU time. */
  public long count() {
    NativeBuffer countAndLost = NativeBuffer.scratch();
    Syscall.READ.call(descriptor, countAndLost.address(), 2 * Long.BYTES);
    return countAndLost.bytes().getLong(0);
  }

  /** Sends the records to another event's ring, which must be for the same CPU. */
  public void writeTo(PerfRing ring) throws PerfException {
    long result = Syscall.IOCTL.call(descriptor, IOC_SET_OUTPUT, ring.descriptor());
    if (result < 0) {
      throw new PerfException(PerfException.Step.OPEN, (int) -result);
    }
  }

  /** How many records found the ring full; 0 before Linux 6.0, which does not say. */
  public long lost() {
    NativeBuffer countAndLost = NativeBuffer.scratch();
    Syscall.READ.call(descriptor, countAndLost.address(), 2 * Long.BYTES);
    return countAndLost.bytes().getLong(Long.BYTES);
  }

  @Override
  public void close() {
    if (descriptor >= 0) {
      Syscall.CLOSE.call(descriptor);
      descriptor = -1;
    }
  }

  /** The id in the samples of this event and of its inherited copies. */
  public long id() {
    NativeBuffer id = NativeBuffer.scratch();
    Syscall.IOCTL.call(descriptor, IOC_ID, id.address());
    return id.bytes().getLong(0);
  }

  /** Has a BPF program run at each sample. Copies that are inherited from now on run it too. */
  void attachOrClose(int program) throws PerfException {
    long result = Syscall.IOCTL.call(descriptor, IOC_SET_BPF, program);
    if (result < 0) {
      close();
      throw new PerfException(PerfException.Step.OPEN, (int) -result);
    }
  }

  boolean isClosed() {
    return descriptor < 0;
  }

  int cpu() {
    return cpu;
  }

  int descriptor() {
    return descriptor;
  }
}
