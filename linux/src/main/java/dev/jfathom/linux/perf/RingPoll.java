package dev.jfathom.linux.perf;

import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Waits for perf's rings and other descriptors. It touches no ring's memory. */
final class RingPoll {
  // struct pollfd
  private static final int POLLFD_SIZE = 8;
  private static final int EVENTS_AT = 4;
  private static final int REVENTS_AT = 6;
  private static final short POLLIN = 1;
  private static final short POLLHUP = 0x10;

  /** Passed in place of a descriptor that is not to be waited for. */
  static final int NOT_POLLED = -1;

  private static final int OTHERS = 2;
  private static final long NANOS_PER_SECOND = TimeUnit.SECONDS.toNanos(1);

  private final List<PerfRing> rings = new ArrayList<>();
  private NativeBuffer polled = NativeBuffer.allocate(OTHERS * POLLFD_SIZE);

  /** Says what the next wait is for. */
  void watch(List<PerfRing> current, int doorbell, int wakeUp) {
    if (polled.bytes().capacity() < (OTHERS + current.size()) * POLLFD_SIZE) {
      polled = NativeBuffer.allocate(2 * (OTHERS + current.size()) * POLLFD_SIZE);
    }
    set(0, doorbell);
    set(1, wakeUp);
    rings.clear();
    for (int i = 0; i < current.size(); i++) {
      PerfRing ring = current.get(i);
      rings.add(ring);
      set(OTHERS + i, ring.isOrphaned() ? NOT_POLLED : ring.descriptor());
    }
  }

  /** False if the time has passed with nothing to report. */
  boolean await(long nanos) {
    NativeBuffer timeout = NativeBuffer.scratch();
    timeout.bytes().putLong(0, nanos / NANOS_PER_SECOND);
    timeout.bytes().putLong(Long.BYTES, nanos % NANOS_PER_SECOND);
    int count = OTHERS + rings.size();
    long ready = Syscall.PPOLL.attempt(polled.address(), count, timeout.address(), 0, 0);
    for (int i = 0; ready > 0 && i < rings.size(); i++) {
      if ((polled.bytes().getShort((OTHERS + i) * POLLFD_SIZE + REVENTS_AT) & POLLHUP) != 0) {
        rings.get(i).markOrphaned();
      }
    }
    return ready != 0;
  }

  private void set(int index, int descriptor) {
    polled.bytes().putInt(index * POLLFD_SIZE, descriptor);
    polled.bytes().putShort(index * POLLFD_SIZE + EVENTS_AT, POLLIN);
  }
}
